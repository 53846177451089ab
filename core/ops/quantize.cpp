#include "core/ops/catalogue.h"
#include "core/ops/mostly_reached.h"
#include "core/ops/whole_rows.h"

namespace sinew {
namespace {

Report quantize(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const auto steps = float(arguments.integer("steps"));
    const std::vector<WeightedPoint> points = mostlyReached(state);
    const WriteRule rule = state.writeRule();
    return Report::of(proposeRows(state, points, NewJoints::Never, [&](size_t index, RowView row, Row& proposal) {
        // Each is rounded down, and the steps that are left go to those that lost most, so the sum holds.
        state.rules.sharesOf(row, proposal);
        Row lost;
        float left = 0;
        for (auto& [bone, share] : proposal) {
            if (!rule.isFree(points[index].point, bone)) continue;
            const float whole = std::floor(share * steps + 1e-3f);
            left += lost.emplace_back(Influence{bone, share * steps - whole}).weight;
            share = whole / steps;
        }
        keepStrongest(lost, size_t(std::max(0L, std::lround(left))));
        for (const Influence& gainer : lost) weightOf(proposal, gainer.bone) += 1 / steps;
        dropZeros(proposal);
    }));
}

}  // namespace

Operations quantizeOperations() {
    return {{"quantize",
             "Round shares to whole steps that still sum to 1, as an engine with integer weights stores them.",
             {Parameter::integer("steps", 255, 1, 65535, "The number of steps from 0 to 1").draggedTo(255)},
             quantize,
             Writes::Composite}};
}

}  // namespace sinew
