#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/ops/whole_rows.h"
#include "core/solve/diffusion.h"

namespace sinew {
namespace {

Report heal(State& state, const Arguments& /*arguments*/, Progress& progress) {
    std::vector<WeightedPoint> points = state.reached();
    if (state.selection.count() == 0) {
        std::erase_if(points, [&](const WeightedPoint& reached) {
            return state.rules.deformingSum(state.edited()[reached.point]) > 0;
        });
    }
    const std::vector<VertexId> unknown = pointsIn(points);
    const auto known = [&](VertexId point) { return state.rules.sharesOf(state.edited()[point]); };
    const std::vector<Row> rows = inpaint(state.editedSkin(), unknown, known, nearestShares(state, unknown), progress);
    if (!rows.empty() && std::ranges::all_of(rows, &Row::empty))
        throw Error(phrase("there is no weighted surface to heal from. Leave some unselected, or use bind."));
    return Report::of(proposeRows(state, points, NewJoints::Never, rows));
}

}  // namespace

Operations healOperations() {
    return {{"heal",
             "Refill the selection smoothly from its border. With nothing selected, fill the unweighted vertices.",
             {},
             heal,
             Writes::ActiveLayer}};
}

}  // namespace sinew
