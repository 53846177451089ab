#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

std::vector<WeightedPoint> pointsOf(const State& state, BoneId bone) {
    std::vector<WeightedPoint> points;
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        if (state.topology->isPoint(vertex) && weightIn(state.weights[vertex], bone) > 0) points.push_back({vertex, 1});
    }
    return points;
}

EditStats stopDeforming(State& state, BoneId bone) {
    EditTarget target(state);
    const WriteRule& rule = target.rule();
    const auto leaving = rule.painted({&bone, 1}, countVerticesByBone(state.weights, state.rules.bones.size()));
    const EditStats stats = target.rewrite(
        pointsOf(state, bone),
        [&](const WeightedPoint& reached, Row& row) { return rule.inherit(reached.point, row, leaving); },
        {.bySwitch = true});
    if (const size_t stranded = stats.blockedBy(BlockReason::NoFallbackBone); stranded > 0) {
        throw Error(phrase(
            "%1 is the only bone of %2, and no other can take them. Unlock a neighbouring bone or choose a sink.",
            inQuotes(state.skeleton->bones[bone].name), countedVertices(stranded)));
    }
    for (const VertexId vertex : target.weights().differingFrom(target.original())) {
        Row lent(std::from_range, state.standIns[vertex]);
        forEachOfEither(target.original()[vertex], target.weights()[vertex], [&](BoneId other, float was, float now) {
            if (was != now) weightOf(lent, other) = now;
        });
        state.standIns.set(vertex, lent);
    }
    state.rules.bones[bone].deforms = false;
    return stats;
}

/// Takes the stand-ins off a row on which `bone` deforms again, unless the row was edited meanwhile.
void dismissStandIns(const Rules& rules, BoneId bone, RowView lent, Row& row) {
    const auto isLent = [&](const Influence& at) {
        const float amount = weightIn(lent, at.bone);
        return amount > 0 && std::abs(amount - at.weight) < 1e-5f;
    };
    const auto deformsToo = [&](const Influence& at) { return at.bone != bone && rules.bones[at.bone].deforms; };
    if (std::ranges::any_of(row, [&](const Influence& at) { return deformsToo(at) && !isLent(at); })) return;
    // A bone that is a stand-in itself sends off only the one that stood in for it.
    const bool isStandIn = weightIn(lent, bone) > 0;
    std::erase_if(row, [&](const Influence& at) { return isLent(at) && (!isStandIn || deformsToo(at)); });
}

EditStats startDeforming(State& state, BoneId bone) {
    const std::string name = inQuotes(state.skeleton->bones[bone].name);
    state.rules.bones[bone].deforms = true;
    EditTarget target(state);
    const WriteRule& rule = target.rule();
    const EditStats stats = target.rewrite(pointsOf(state, bone),
                                           [&](const WeightedPoint& reached, Row& row) {
                                               dismissStandIns(state.rules, bone, state.standIns[reached.point], row);
                                               return rule.admit(reached.point, row, bone);
                                           },
                                           {.bySwitch = true});
    for (const VertexId vertex : state.standIns.weighted()) {
        const RowView row = target.weights()[vertex];
        if (weightIn(row, bone) == 0) continue;
        Row lent(std::from_range, state.standIns[vertex]);
        const bool isStandIn = weightIn(lent, bone) > 0;
        std::erase_if(lent, [&](const Influence& at) { return !isStandIn || weightIn(row, at.bone) == 0; });
        state.standIns.set(vertex, lent);
    }
    if (const size_t full = stats.blockedBy(BlockReason::InfluenceLimit); full > 0) {
        throw Error(phrase("%1 would take %2 over the influence limit. Unlock their bones or raise the limit.", name,
                           countedVertices(full)));
    }
    return stats;
}

Report deform(State& state, const Arguments& arguments, Progress& /*progress*/) {
    EditStats stats;
    // Only Base needs stand-ins. Where a higher layer is left with no bone, the ones below show through.
    LayerStack stack = std::exchange(state.stack, {});
    if (!stack.isFlat()) state.weights = stack.layers.front().weights;
    const bool enabled = arguments.isOn("enabled");
    for (const BoneId bone : arguments.ids("bone", state)) {
        if (state.rules.bones[bone].deforms == enabled) continue;
        stats.add(enabled ? startDeforming(state, bone) : stopDeforming(state, bone));
    }
    if (!stack.isFlat()) stack.layers.front().weights = state.weights;
    state.stack = std::move(stack);
    state.recomposite();
    return stats.changed > 0 ? Report::of(stats) : Report{};
}

}  // namespace

Operations deformOperations() {
    return {{"deform",
             "Switch whether bones move the mesh. A bone that is off keeps its weights but has no share.",
             {Parameter::bone("bone", "The bone").repeated().required(),
              Parameter::toggle("enabled", true, "Whether it deforms")},
             deform}};
}

}  // namespace sinew
