#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report normalizeWeights(State& state, const Arguments& /*arguments*/, Progress& /*progress*/) {
    EditTarget target(state);
    const WriteRule& rule = target.rule();
    EditStats stats = target.rewrite(
        state.reached(), [&](const WeightedPoint& reached, Row& row) { return rule.normalize(reached.point, row); },
        {.onlyIfChanged = true});
    const std::vector<VertexId> malformed = state.malformed();
    stats.changed += state.mend([&](VertexId vertex) {
        return std::ranges::binary_search(malformed, vertex) && state.reachOf(state.topology->pointOf[vertex]) > 0;
    });
    return Report::of(stats);
}

}  // namespace

Operations normalizeOperations() {
    return {
        {"normalize",
         "Make each vertex's deforming weights sum to 1, and mend those that are malformed in the file. Nothing moves.",
         {},
         normalizeWeights,
         Writes::ActiveLayer}};
}

}  // namespace sinew
