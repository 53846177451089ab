#include "core/check/scan.h"

namespace sinew {
namespace {

/// The places that lie across the point's open edges.
std::vector<VertexId> alongOpenEdges(const State& state, VertexId point) {
    std::vector<VertexId> places;
    for (const VertexId nearby : state.topology->neighbours[point]) {
        if (state.topology->isOpenEdge(state.surface(), point, nearby)) places.push_back(state.rig->coincident[nearby]);
    }
    return places;
}

}  // namespace

void flagTornSeams(Scan& scan) {
    const State& state = scan.state;
    std::vector<std::pair<VertexId, VertexId>> byPlace;
    std::vector<uint8_t> pointsAt(state.weights.size());
    for (const WeightedPoint& reached : scan.points) {
        uint8_t& count = pointsAt[state.rig->coincident[reached.point]];
        count = std::min<uint8_t>(count + 1, 2);
    }
    for (const auto& [point, amount] : scan.points) {
        const bool parted = std::ranges::binary_search(*state.unwelded, point);
        if (pointsAt[state.rig->coincident[point]] > 1 && !parted)
            byPlace.emplace_back(state.rig->coincident[point], point);
    }
    std::ranges::sort(byPlace);

    constexpr size_t kMaxCompared = 16;
    for (size_t i = 0; i < byPlace.size(); ++i) {
        const VertexId a = byPlace[i].second;
        const std::vector<VertexId> edgesOfA = alongOpenEdges(state, a);
        for (size_t j = i + 1; j < std::min(byPlace.size(), i + kMaxCompared) && byPlace[j].first == byPlace[i].first;
             ++j) {
            const VertexId b = byPlace[j].second;
            // Closed parts that merely touch have no open edge in common.
            const std::vector<VertexId> edgesOfB = alongOpenEdges(state, b);
            if (std::ranges::find_first_of(edgesOfA, edgesOfB) == edgesOfA.end()) continue;
            const MeshId meshA = state.surface().meshOf(a);
            const MeshId meshB = state.surface().meshOf(b);
            std::pair<float, size_t> widest(0, 0);
            for (size_t pose = 0; pose < scan.fit.poses().size(); ++pose) {
                const EvaluatedPose& evaluated = *scan.fit.poses()[pose].evaluated;
                // Both rows on one vertex, so that morph targets that part the two do not count.
                widest = std::max(widest, {glm::distance(evaluated.skin(meshA, a, state.weights[a]),
                                                         evaluated.skin(meshA, a, state.weights[b])),
                                           pose});
            }
            if (!(widest.first > 5e-5f * scan.size)) continue;
            for (const VertexId point : {a, b})
                scan.flag({ProblemKind::TornSeam, uint64_t(meshA) << 32 | meshB, point, widest.first, widest.second});
        }
    }
}

}  // namespace sinew
