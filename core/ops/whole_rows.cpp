#include "core/ops/whole_rows.h"

#include "core/base/phrase.h"

namespace sinew {

EditStats proposeRows(State& state, std::span<const WeightedPoint> points, NewJoints joints, const Proposer& propose) {
    EditTarget target(state);
    if (joints == NewJoints::Allowed) target.allowNewJoints();
    const WriteRule& rule = target.rule();
    return target.rewrite(points, [&](const WeightedPoint& reached, Row& row) {
        thread_local Row storage;
        Row& proposal = storage;
        proposal.clear();
        propose(size_t(&reached - points.data()), row, proposal);
        return proposal.empty() ? BlockReason::None : rule.replace(reached.point, row, proposal, reached.amount);
    });
}

EditStats proposeRows(State& state, std::span<const WeightedPoint> points, NewJoints joints,
                      std::span<const Row> rows) {
    return proposeRows(state, points, joints, [&](size_t index, RowView, Row& proposal) { proposal = rows[index]; });
}

std::vector<VertexId> pointsIn(std::span<const WeightedPoint> points) {
    std::vector<VertexId> plain(points.size());
    std::ranges::transform(points, plain.begin(), &WeightedPoint::point);
    return plain;
}

Row blendAt(const Weights& weights, const Triangle& corners, glm::vec3 barycentric) {
    Row row;
    for (int corner = 0; corner < 3; ++corner) {
        if (barycentric[corner] > 0) addScaled(row, weights[corners[corner]], barycentric[corner]);
    }
    return row;
}

std::function<Row(VertexId)> nearestShares(const State& state, std::span<const VertexId> excluded) {
    // Most calls never need a tree.
    const auto trees = std::make_shared<std::vector<Lazy<TriangleTree>>>(state.assembly->lookCount());
    return [&state, excluded, trees](VertexId point) {
        const std::vector<Triangle>& triangles = state.surface().triangles;
        const uint32_t look = state.assembly->lookOf(state.surface().meshOf(point));
        const TriangleTree& known = (*trees)[look].get([&] {
            const auto isKnown = [&](VertexId at) {
                return state.rules.deformingSum(state.edited()[at]) > 0 && !std::ranges::binary_search(excluded, at);
            };
            std::vector<uint32_t> used;
            for (const MeshId mesh : state.assembly->partsOf(look)) {
                const Range range = state.surface().trianglesOf(mesh);
                for (uint32_t triangle = range.begin; triangle < range.end; ++triangle) {
                    if (std::ranges::all_of(state.topology->pointsOf(triangles[triangle]), isKnown))
                        used.push_back(triangle);
                }
            }
            return state.rig->treeOfTriangles(std::move(used));
        });
        const SurfacePoint nearest = known.closest(state.rig->bindPositions[point], {}, kInfinity);
        return nearest.found()
                   ? state.rules.sharesOf(blendAt(state.edited(), triangles[nearest.triangle], nearest.snapped()))
                   : Row{};
    };
}

}  // namespace sinew
