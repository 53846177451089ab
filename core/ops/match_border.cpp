#include <ranges>

#include "core/ops/catalogue.h"
#include "core/ops/selected_points.h"
#include "core/ops/whole_rows.h"
#include "core/select/geodesic_distance.h"
#include "core/solve/diffusion.h"
#include "core/solve/dress/finishing.h"
#include "core/solve/pieces.h"

namespace sinew {
namespace {

/// The shares of the surface that each point of an open border meets, for those that meet one.
std::map<VertexId, Row> sharesMet(const State& state, std::span<const VertexId> points, std::span<const MeshId> named,
                                  float within) {
    const SkinView skin = state.editedSkin();
    const Pieces pieces(skin);
    std::map<MeshId, std::vector<VertexId>> borders;
    std::vector<bool> isOwn(pieces.size());
    for (const VertexId point : points) {
        if (!state.topology->onOpenBorder(state.surface(), point)) continue;
        borders[state.surface().meshOf(point)].push_back(point);
        isOwn[pieces.of[point]] = true;
    }
    if (borders.empty()) throw Error(phrase("the selection has no open border, such as a cuff or a collar"));
    std::map<VertexId, Row> met;
    for (const auto& [mesh, border] : borders) {
        std::vector<uint32_t> others;
        for (MeshId other = 0; other < state.surface().meshes.size(); ++other) {
            if (named.empty() ? !state.assembly->areWornTogether(mesh, other) || !state.isShown(other)
                              : !std::ranges::contains(named, other))
                continue;
            const Range range = state.surface().trianglesOf(other);
            for (uint32_t triangle = range.begin; triangle < range.end; ++triangle) {
                const VertexId corner = state.surface().triangles[triangle][0];
                if (!isOwn[pieces.of[corner]] && !skin.weights[corner].empty()) others.push_back(triangle);
            }
        }
        const TriangleTree tree = state.rig->treeOfTriangles(std::move(others));
        for (const VertexId point : border) {
            const SurfacePoint nearest = tree.closest(state.rig->bindPositions[point], {}, within);
            if (nearest.found())
                met[point] = state.rules.sharesOf(
                    blendAt(skin.weights, state.surface().triangles[nearest.triangle], nearest.snapped()));
        }
    }
    return met;
}

Report matchBorder(State& state, const Arguments& arguments, Progress& progress) {
    std::vector<WeightedPoint> points = selectedPoints(state);
    const std::map<VertexId, Row> met =
        sharesMet(state, pointsIn(points), arguments.meshes("mesh", state), arguments.metres("within"));
    if (met.empty())
        throw Error(phrase("no other mesh lies within %1 mm of the border", numberText(arguments.number("within"))));
    const float width = arguments.metres("width");
    std::vector<float> strength(state.weights.size());
    const std::vector<VertexId> border(std::from_range, met | std::views::keys);
    for (const auto& [point, distance] : GeodesicDistance(state.surface(), *state.topology, state.selection)
                                             .around(state.rig->bindPositions, border, width)) {
        // From a whole line of starts, the walk comes out short on a coarse mesh.
        float straight = kInfinity;
        for (const VertexId start : border)
            straight =
                std::min(straight, glm::distance(state.rig->bindPositions[start], state.rig->bindPositions[point]));
        strength[point] = 1 - glm::smoothstep(0.0f, width + 1e-9f, std::max(distance, straight));
    }
    for (const VertexId point : border) strength[point] = 1;
    std::erase_if(points, [&](const WeightedPoint& at) { return strength[at.point] == 0; });

    // The border's new weights are carried inward, and fade into the old ones.
    std::vector<VertexId> inside = pointsIn(points);
    std::erase_if(inside, [&](VertexId point) { return met.contains(point); });
    const std::vector<Row> carried =
        diffuse(state.editedSkin(),
                {inside, [&](VertexId point) { return met.contains(point) ? met.at(point) : Row(); }}, progress);
    return Report::of(proposeRows(state, points, NewJoints::Allowed, [&](size_t index, RowView row, Row& proposal) {
        const VertexId point = points[index].point;
        const Row& wanted = met.contains(point)
                                ? met.at(point)
                                : carried[size_t(std::ranges::lower_bound(inside, point) - inside.begin())];
        if (wanted.empty()) return;
        addScaled(proposal, wanted, strength[point]);
        addScaled(proposal, state.rules.sharesOf(row), 1 - strength[point]);
        dropZeros(proposal);
        limitSmoothly(proposal, state.rules.influenceLimit);
    }));
}

}  // namespace

Operations matchBorderOperations() {
    return {
        {"match-border",
         "Make the selection's open borders, such as a cuff, a collar or a neck, move with the mesh that they meet.",
         {Parameter::millimetres("within", 30, 100000, "How near the other mesh must be").draggedTo(100),
          Parameter::millimetres("width", 50, 100000, "How far from the border the change fades out").draggedTo(200),
          Parameter::of(Parameter::Type::Mesh, "mesh", "The mesh to follow; any that is shown if left out").repeated()},
         matchBorder,
         Writes::ActiveLayer}};
}

}  // namespace sinew
