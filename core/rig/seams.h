#pragma once

#include <span>
#include <vector>

#include "core/base/geometry.h"
#include "core/rig/ids.h"

namespace sinew {

class Assembly;

/// Two vertices at one place that belong to one surface.
struct SeamPair {
    VertexId a;
    VertexId b;
    /// The next place along the seam; kNone where the two are not side by side, as on a card with two faces.
    VertexId along;
};

/// For each vertex, the lowest one within `tolerance` of it.
std::vector<VertexId> findCoincident(std::span<const glm::vec3> positions, float tolerance);

/// Finds where a surface is split and carries on: at a UV, normal or material, or between meshes that are worn
/// together. Surfaces that lie on each other, or merely touch, make no pair. It goes by the shape alone.
std::vector<SeamPair> findSeamPairs(const Assembly& assembly);

}  // namespace sinew
