#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/ops/selected_points.h"
#include "core/ops/whole_rows.h"

namespace sinew {
namespace {

Report copyWeights(State& state, const Arguments& /*arguments*/, Progress& /*progress*/) {
    const std::vector<WeightedPoint> points = selectedPoints(state);
    state.clipboard = meanShares(state, points, allAsOne(points.size())[0]);
    if (state.clipboard.empty()) throw Error(phrase("the selection has no weights"));
    return {phrase("Copied the weights of %1", counted(state.clipboard.size(), "bone", "bones"))};
}

Report pasteWeights(State& state, const Arguments& /*arguments*/, Progress& /*progress*/) {
    if (state.clipboard.empty()) throw Error(phrase("no weights have been copied"));
    return Report::of(proposeRows(state, selectedPoints(state), NewJoints::Allowed,
                                  [&](size_t, RowView, Row& proposal) { proposal = state.clipboard; }));
}

}  // namespace

Operations clipboardOperations() {
    return {
        {"copy-weights", "Remember the mean weights of the selection.", {}, copyWeights},
        {"paste-weights", "Give the selection the weights that were copied.", {}, pasteWeights, Writes::ActiveLayer},
    };
}

}  // namespace sinew
