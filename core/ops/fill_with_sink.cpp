#include "core/ops/catalogue.h"
#include "core/state/summary.h"

namespace sinew {
namespace {

Report fillWithSink(State& state, const Arguments& /*arguments*/, Progress& /*progress*/) {
    EditTarget target(state);
    const WriteRule& rule = target.rule();
    const std::vector<WeightedPoint> points = state.reached();
    const std::vector<uint32_t> usage = countVerticesByBone(state.edited(), state.rules.bones.size());
    // With no sink named, each vertex is filled by the bone that would take a fall of its strongest one.
    const bool sinkDeforms = state.rules.sink != kNone && state.rules.bones[state.rules.sink].deforms;
    const BoneId named = sinkDeforms ? state.rules.sink : kNone;
    const State before = state;
    const auto strongestAt = [&](VertexId point) {
        return named != kNone ? named : strongestBone(before, state.surface().meshOf(point), point);
    };
    std::map<BoneId, std::optional<WriteRule::Painted>> sinks;
    for (const WeightedPoint& reached : points) {
        const auto [entry, isNew] = sinks.try_emplace(strongestAt(reached.point));
        const BoneId strongest = entry->first;
        if (!isNew || strongest == kNone) continue;
        const BoneId sink = named != kNone ? named : rule.painted({&strongest, 1}, usage).fallbackBone();
        if (sink != kNone) entry->second = target.painted({sink});
    }
    return Report::of(target.rewrite(points,
                                     [&](const WeightedPoint& reached, Row& row) {
                                         const std::optional<WriteRule::Painted>& sink =
                                             sinks.at(strongestAt(reached.point));
                                         if (sink) return rule.fill(reached.point, row, *sink, reached.amount);
                                         return state.rules.deformingSum(row) < 0.999f ? BlockReason::NoFallbackBone
                                                                                       : BlockReason::None;
                                     },
                                     {.onlyIfChanged = true}));
}

}  // namespace

Operations fillWithSinkOperations() {
    return {{"fill-with-sink",
             "Give the sink whatever each vertex's stored weights lack of 1. Rescues a falloff painted on a lone bone.",
             {},
             fillWithSink,
             Writes::ActiveLayer}};
}

}  // namespace sinew
