#include "core/base/parallel.h"
#include "core/ops/catalogue.h"
#include "core/paint/smoothing.h"
#include "core/solve/contacts.h"

namespace sinew {
namespace {

/// For each point, the nearest one of another shell that faces the same way, or kNone.
std::vector<VertexId> partnersAcross(const State& state, std::span<const WeightedPoint> points, float reach) {
    const Pieces pieces(state.editedSkin());
    const Contacts contacts(state.editedSkin(), pieces, reach);
    const std::vector<glm::vec3>& normals = state.rig->bindNormals();
    std::vector<VertexId> partners(state.weights.size(), kNone);
    parallelFor(points.size(), 256, [&](size_t i) {
        const VertexId point = points[i].point;
        partners[point] = contacts.nearest(point, [&](VertexId other) {
            // A lining faces its shell, but so does one trouser leg the other, which has other bones.
            const bool isAlike = glm::dot(normals[other], normals[point]) > -0.3f ||
                                 totalDifference(state.edited()[other], state.edited()[point]) < 1;
            return pieces.of[other] != pieces.of[point] && isAlike && !state.edited()[other].empty() &&
                   !state.selection.isHidden(other);
        });
    });
    return partners;
}

Report smooth(State& state, const Arguments& arguments, Progress& progress) {
    const Channels channels = arguments.channels("bone", state);
    EditTarget target(state, channels);
    const auto painted = channels.empty() ? std::nullopt : std::optional(target.painted(channels));
    std::vector<WeightedPoint> points = target.reached();
    const float strength = arguments.number("strength");
    if (strength == 0) return Report::of({.reached = points.size()});
    for (WeightedPoint& reached : points) reached.amount *= strength;

    const bool newBones = arguments.isOn("new-bones");
    const uint32_t iterations = arguments.integer("iterations");
    const float across = arguments.metres("across");
    const std::vector<VertexId> partners = across > 0 ? partnersAcross(state, points, across) : std::vector<VertexId>();
    EditStats stats;
    for (uint32_t iteration = 0; iteration < iterations; ++iteration) {
        progress.reach(float(iteration) / float(iterations));
        const Weights before = target.weights();
        stats = target.rewrite(points, [&](const WeightedPoint& reached, Row& row) {
            const VertexId partner = partners.empty() ? kNone : partners[reached.point];
            return painted ? smoothPainted(before, target.rule(), reached, row, *painted, partner)
                           : smoothRow(before, target.rule(), reached, row, newBones, partner);
        });
    }
    stats.changed = target.weights().differingFrom(target.original()).size();
    return Report::of(stats);
}

}  // namespace

Operations smoothOperations() {
    return {
        {"smooth",
         "Blend each vertex's weights with its neighbours', across seams, on all unlocked bones together.",
         {Parameter::integer("iterations", 1, 1, 1000, "Each one spreads weight across one more edge").draggedTo(20),
          Parameter::number("strength", 0.5, 0, 1, "How far each iteration goes toward the neighbours' mean"),
          Parameter::toggle("new-bones", true, "Whether a vertex may gain bones that it does not have"),
          Parameter::millimetres("across", 0, 100000,
                                 "Also blend with other shells that lie this near, such as layers of cloth")
              .draggedTo(50)
              .labelled("Across shells"),
          Parameter::channel("bone", "Smooth only this bone or mask").repeated()},
         smooth,
         Writes::ActiveLayer}};
}

}  // namespace sinew
