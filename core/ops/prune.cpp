#include "core/ops/catalogue.h"
#include "core/ops/mostly_reached.h"

namespace sinew {
namespace {

Report prune(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const float below = arguments.number("below");
    EditTarget target(state);
    const WriteRule& rule = target.rule();
    return Report::of(target.rewrite(mostlyReached(state), [&](const WeightedPoint& reached, Row& row) {
        return rule.drop(reached.point, row, below, kMaxInfluences);
    }));
}

}  // namespace

Operations pruneOperations() {
    return {{"prune",
             "Remove small weights. A vertex keeps its strongest.",
             {Parameter::number("below", 0.01, 0, 1, "Shares under this go").draggedTo(0.2)},
             prune,
             Writes::Composite}};
}

}  // namespace sinew
