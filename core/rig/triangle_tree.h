#pragma once

#include <memory>

#include "core/base/geometry.h"
#include "core/rig/surface.h"

struct RTCSceneTy;

namespace sinew {

/// A place on a triangle.
struct SurfacePoint {
    uint32_t triangle = kNone;
    glm::vec3 barycentric{1, 0, 0};
    float distance = kInfinity;  ///< From whatever was asked about.

    bool found() const { return triangle != kNone; }
    /// Without the rounding that would let a point on a corner or an edge read the other corners too.
    glm::vec3 snapped() const {
        const glm::vec3 kept = barycentric * glm::step(1e-3f, barycentric);
        return kept / (kept.x + kept.y + kept.z);
    }
};

/// Closest points and rays on triangles that do not move. Any thread may ask.
class TriangleTree {
public:
    /// Holds the triangles listed in `used`. `positions` and `triangles` must outlive it. `reflected` is empty, or
    /// says of each of `used` whether its corners run the other way round.
    TriangleTree(std::span<const glm::vec3> positions, std::span<const Triangle> triangles, std::vector<uint32_t> used,
                 std::vector<bool> reflected = {});

    /// Among triangles at much the same distance, one that faces along `normal` wins; pass zero if any will do.
    SurfacePoint closest(glm::vec3 point, glm::vec3 normal, float maxDistance) const;
    SurfacePoint firstHit(const Ray& ray, float maxDistance) const;

private:
    std::span<const glm::vec3> positions_;
    std::span<const Triangle> triangles_;
    std::vector<uint32_t> used_;
    std::vector<bool> reflected_;
    std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace sinew
