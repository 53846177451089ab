#include "core/rig/surface_samples.h"

#include <ranges>

namespace sinew {

std::vector<SurfaceSample> sampleSurface(const Rig& rig, std::span<const MeshId> meshes, size_t count) {
    const auto forEachTriangle = [&](auto visit) {
        for (const MeshId mesh : meshes) {
            const Range range = rig.surface.trianglesOf(mesh);
            for (uint32_t triangle = range.begin; triangle < range.end; ++triangle) {
                const auto [a, b, c] = rig.surface.triangles[triangle];
                const glm::dmat3 corners(rig.bindPositions[a], rig.bindPositions[b], rig.bindPositions[c]);
                const glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
                visit(triangle, corners, rig.reflected[mesh] ? -normal : normal);
            }
        }
    };
    double total = 0;
    forEachTriangle([&](uint32_t, const glm::dmat3&, glm::dvec3 normal) { total += glm::length(normal); });

    std::vector<SurfaceSample> samples;
    double passed = 0;
    forEachTriangle([&](uint32_t triangle, const glm::dmat3& corners, glm::dvec3 normal) {
        passed += glm::length(normal);
        while ((double(samples.size()) + 0.5) * total < passed * double(count)) {
            // Roberts's low-discrepancy sequence, folded into the triangle.
            glm::dvec2 at = glm::fract(glm::dvec2(0.7548776662, 0.5698402910) * double(samples.size() + 1));
            if (at.x + at.y > 1) at = 1.0 - at;
            samples.push_back({corners * glm::dvec3(at, 1 - at.x - at.y), glm::normalize(normal), triangle});
        }
    });
    return samples;
}

std::vector<glm::vec3> positionsOf(std::span<const SurfaceSample> samples) {
    return {std::from_range, samples | std::views::transform(&SurfaceSample::position)};
}

}  // namespace sinew
