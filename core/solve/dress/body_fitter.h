#pragma once

#include "core/base/progress.h"
#include "core/rig/surface_samples.h"
#include "core/weights/skin_view.h"

namespace sinew {

/// A way for a body to stand in a garment.
struct BodyFit {
    /// By bone: from the bind pose into the garment. Empty for the bind pose itself.
    std::vector<glm::mat4> motions;
    float scale = 1;
    glm::vec3 shift{0};     ///< Of the place where the garment sits.
    float limbDegrees = 0;  ///< The most that a limb is turned.
    /// The garment belongs somewhere else on the body, but no fit is good enough to say where.
    bool isDoubtful = false;

    bool isAsItStands() const { return motions.empty(); }
};

/// About `count` places on the outside of a garment: not on a lining, or the inner wall of thick cloth.
std::vector<SurfaceSample> sampleOutside(const Rig& rig, std::span<const MeshId> meshes, size_t count);

/// Finds the place, the size and the pose of the limbs in which a skinned body fills a garment. It is an articulated
/// iterative closest point fit, from many starts, to a surface that lies an unknown way off the skin.
class BodyFitter {
public:
    /// What `skin` refers to must outlive it.
    BodyFitter(const SkinView& skin, std::span<const MeshId> meshes);

    /// Nearby keeps to where the body stands, and is quick. Anywhere also tries other places, units and facings.
    enum class Search : uint8_t { Nearby, Anywhere };
    /// The body as it stands, unless a fit is clearly better.
    BodyFit fit(std::span<const SurfaceSample> garment, Search search, Progress& progress) const;
    /// From 0 for cloth that follows the skin to over 1 for cloth that is nowhere near it.
    float misfitOf(const BodyFit& fit, std::span<const SurfaceSample> garment) const;

private:
    class Trial;

    struct Joint {
        uint32_t parent;  // Among the joints. The first is the whole body.
        glm::vec3 place;
        glm::vec3 axis;
        float stiffness;
        bool isArm = false;
    };
    struct SkinSample {
        glm::vec3 position;
        glm::vec3 normal;
        Row joints;  // Its shares, by joint.
    };

    void chooseJoints(const SkinView& skin);
    std::vector<Trial> startsFor(std::span<const SurfaceSample> garment, Search search) const;

    Box bounds_;
    float height_ = 0;
    std::vector<Joint> joints_;
    std::vector<uint32_t> jointOf_;  // By bone: the one that carries it.
    std::vector<SkinSample> skin_;
};

}  // namespace sinew
