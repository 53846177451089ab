#pragma once

#include <unordered_map>

#include "core/solve/pieces.h"

namespace sinew {

/// Finds where one piece lies near another that is worn with it, in the bind pose. Any thread may ask.
class Contacts {
public:
    /// What `skin` refers to and `pieces` must outlive it.
    Contacts(const SkinView& skin, const Pieces& pieces, float reach);

    /// The nearest point within reach, of another piece or across a fold of its own, that `suits`; or kNone.
    VertexId nearest(VertexId point, const std::function<bool(VertexId)>& suits) const;

private:
    glm::ivec3 cellOf(VertexId point, int parts = 1) const;

    SkinView skin_;
    const Pieces& pieces_;
    float reach_;
    std::unordered_map<uint64_t, std::vector<VertexId>> cells_;
};

}  // namespace sinew
