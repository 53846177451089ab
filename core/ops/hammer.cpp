#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/ops/selected_points.h"
#include "core/ops/whole_rows.h"

namespace sinew {
namespace {

/// Ring by ring from the border inward, each point takes the mean of the neighbours that are done.
Report hammer(State& state, const Arguments& /*arguments*/, Progress& /*progress*/) {
    const std::vector<WeightedPoint> points = selectedPoints(state);
    Weights field = state.edited();
    std::vector<VertexId> waiting = pointsIn(points);
    for (const VertexId point : waiting) field.set(point, {});
    for (size_t before = 0; std::exchange(before, waiting.size()) != waiting.size();) {
        std::vector<Row> means(waiting.size());
        for (size_t i = 0; i < waiting.size(); ++i) {
            for (const VertexId nearby : state.topology->neighbours[waiting[i]])
                addScaled(means[i], state.rules.sharesOf(field[nearby]), 1);
            normalize(means[i]);
        }
        for (size_t i = 0; i < waiting.size(); ++i) field.set(waiting[i], means[i]);
        std::erase_if(waiting, [&](VertexId point) { return !field[point].empty(); });
    }
    if (waiting.size() == points.size())
        throw Error(phrase("the selection has no unselected neighbours to take weights from"));
    return Report::of(proposeRows(state, points, NewJoints::Never, [&](size_t index, RowView, Row& proposal) {
        addScaled(proposal, field[points[index].point], 1);
    }));
}

}  // namespace

Operations hammerOperations() {
    return {{"hammer",
             "Give each selected vertex the mean of its unselected neighbours.",
             {},
             hammer,
             Writes::ActiveLayer}};
}

}  // namespace sinew
