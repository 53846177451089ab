#include "core/ops/catalogue.h"
#include "core/paint/smoothing.h"

namespace sinew {
namespace {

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
    EditStats stats;
    for (uint32_t iteration = 0; iteration < iterations; ++iteration) {
        progress.reach(float(iteration) / float(iterations));
        const Weights before = target.weights();
        stats = target.rewrite(points, [&](const WeightedPoint& reached, Row& row) {
            return painted ? smoothPainted(before, target.rule(), reached, row, *painted)
                           : smoothRow(before, target.rule(), reached, row, newBones);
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
          Parameter::channel("bone", "Smooth only this bone or mask").repeated()},
         smooth,
         Writes::ActiveLayer}};
}

}  // namespace sinew
