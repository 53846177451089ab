#include "core/solve/distortion_map.h"

#include <ranges>

namespace sinew {

const VertexValues& DistortionMap::of(const State& state) {
    const auto settingOf = [](const State& of) {
        return std::tie(of.skeleton, of.clips, of.topology, of.namedPoses, of.rules.bones);
    };
    if (!posed_ || settingOf(*posed_) != settingOf(state)) {
        posed_ = state;
        poses_ = plausiblePoses(state, 8);
        weights_ = Weights(state.weights.size());
        values_ = VertexValues(state.weights.size());
    }
    if (weights_ == state.weights) return values_;
    std::vector<VertexId> points;
    std::vector<bool> listed(weights_.size());
    const auto list = [&](VertexId point) {
        if (!listed[point]) points.push_back(point);
        listed[point] = true;
    };
    for (const VertexId vertex : state.weights.differingFrom(weights_)) {
        list(state.topology->pointOf[vertex]);
        for (const uint32_t triangle : state.topology->trianglesAt[vertex])
            std::ranges::for_each(state.topology->pointsOf(state.surface().triangles[triangle]), list);
    }
    weights_ = state.weights;
    const std::vector<Distortion> found = distortionAt(state.skin(), points, poses_);
    for (const auto& [point, own] : std::views::zip(points, found)) {
        // Half as long again, or a crease of 45 degrees, is the top of the scale.
        const float value = std::min(std::hypot(own.stretch / 0.5f, own.crease / glm::radians(45.0f)), 1.0f);
        state.topology->forEachCopy(point, [&](VertexId copy) { values_.set(copy, value < 0.02f ? 0 : value); });
    }
    return values_;
}

}  // namespace sinew
