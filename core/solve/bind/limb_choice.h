#pragma once

#include "core/solve/bind/limbs.h"

namespace sinew {

/// Says which limbs a point of the surface belongs to. Any thread may ask.
class LimbChoice {
public:
    /// Both must outlive it.
    LimbChoice(const Body& body, std::span<const Limb> limbs);

    struct Choice {
        Row shares;
        float distance;  ///< To the likeliest limb.
    };
    Choice at(VertexId point) const;

    /// Like hair, it is held at the skull and wraps no limb. So it follows only the head and the spine.
    bool hangsFromTheSkull(uint32_t piece) const { return skullOf_.contains(piece); }
    /// The most that it wraps any limb.
    float wrapOf(uint32_t piece) const;

private:
    void findHangingPieces(const Limb& head);
    bool bears(const Limb& limb, BoneId head) const;
    float scoreOf(const Limb& limb, VertexId point) const;
    bool sees(VertexId point, glm::vec3 target) const;

    const Body& body_;
    std::span<const Limb> limbs_;
    std::map<uint32_t, BoneId> skullOf_;  // By piece.
};

}  // namespace sinew
