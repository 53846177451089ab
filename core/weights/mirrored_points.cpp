#include "core/weights/mirrored_points.h"

#include "core/base/sparse_array.h"

namespace sinew {

std::vector<WeightedPoint> mirroredPoints(std::span<const WeightedPoint> points, const Mirror& mirror,
                                          const Topology& topology) {
    SparseArray<float> amounts(topology.pointOf.size(), 0);
    SparseArray<uint8_t> seen(topology.pointOf.size(), 0);
    const auto imageCorners = [&](VertexId point) { return topology.pointsOf(mirror.imageOf(point).corners); };
    std::vector<VertexId> candidates;
    const auto consider = [&](VertexId point) {
        if (mirror.imageOf(point).found() && std::exchange(seen.edit(point), 1) == 0) candidates.push_back(point);
    };
    for (const auto& [point, amount] : points) {
        amounts.edit(point) = amount;
        if (mirror.imageOf(point).found()) std::ranges::for_each(imageCorners(point), consider);
    }

    // Where the far side is the denser, some of its points are nobody's image; they are found as neighbours.
    std::vector<WeightedPoint> image;
    for (size_t next = 0; next < candidates.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
        const VertexId point = candidates[next];
        const auto [a, b, c] = imageCorners(point);
        const float amount = glm::dot(mirror.imageOf(point).barycentric, glm::vec3(amounts[a], amounts[b], amounts[c]));
        if (amount <= 0) continue;
        image.push_back({point, std::min(amount, 1.0f)});
        std::ranges::for_each(topology.neighbours[point], consider);
    }
    return image;
}

}  // namespace sinew
