#include "tests/support/invariants.h"

#include "core/base/text.h"
#include "core/state/copies.h"
#include "core/state/summary.h"

namespace sinew::testing {
namespace {

std::string textOf(RowView row) {
    std::string text;
    for (const auto& [bone, weight] : row) text += " " + std::to_string(bone) + ":" + numberText(weight);
    return text;
}

bool isWellFormed(RowView row, size_t bones) {
    return std::ranges::adjacent_find(row, std::greater_equal(), &Influence::bone) == row.end() &&
           std::ranges::all_of(row,
                               [&](const Influence& at) { return at.bone < bones && at.weight > 0 && at.weight <= 1; });
}

Row deformingPart(const Rules& rules, RowView row) {
    Row part(row.begin(), row.end());
    std::erase_if(part, [&](const Influence& influence) { return !rules.bones[influence.bone].deforms; });
    return part;
}

std::string checkMasks(const State& before, const State& after, VertexId vertex) {
    for (const Mask& mask : after.masks) {
        const float value = mask.values[vertex];
        if (!(value >= 0 && value <= 1)) return "a mask is not within 0..1";
        if (value != mask.values[after.topology->pointOf[vertex]]) return "copies differ in a mask";
        const auto old = std::ranges::find(before.masks, mask.name, &Mask::name);
        if (old != before.masks.end() && old->locked && old->values[vertex] != value) return "a locked mask changed";
    }
    return "";
}

/// `rules` are those of `before`, with any bone that the edit added.
std::string checkVertex(const State& before, const State& after, const Rules& rules, VertexId vertex, const Row& was,
                        Licence licence) {
    const RowView now = after.weights[vertex];
    if (!isWellFormed(now, after.rules.bones.size())) return "weights are not all within 0..1";
    // Vertices that have just become copies may differ by rounding, until they are edited.
    const float allowed =
        std::ranges::equal(before.weights[vertex], now) || before.topology != after.topology ? kSeamRounding : 2e-6f;
    if (largestDifference(now, after.weights[after.topology->pointOf[vertex]]) > allowed) return "copies differ";
    if (licence.replacesWork) return "";
    if (rules.deformingCount(was) > 0 && after.rules.deformingCount(now) == 0) return "the last weight was lost";
    if (licence.uncovers) return "";
    if (after.rules.deformingCount(now) >
        std::max(licence.raisesLimit ? after.rules.influenceLimit : rules.influenceLimit, rules.deformingCount(was)))
        return "the influence limit was passed";
    if (std::ranges::equal(was, now) || licence.switchesDeform) return "";

    const Row sharesWere = rules.sharesOf(was);
    const Row shares = after.rules.sharesOf(now);
    for (BoneId bone = 0; bone < rules.bones.size(); ++bone) {
        if (!rules.bones[bone].locked) continue;
        const bool kept = rules.bones[bone].deforms
                              ? std::abs(weightIn(sharesWere, bone) - weightIn(shares, bone)) <= 2e-5f
                              : weightIn(was, bone) == weightIn(now, bone);
        if (!kept) return "the locked bone " + std::to_string(bone) + " changed";
    }
    const bool reweighted = deformingPart(rules, was) != deformingPart(after.rules, now);
    if (reweighted && rules.autoNormalize && std::abs(after.rules.deformingSum(now) - 1) > 1e-5f)
        return "the sum is not 1";

    bool held = false;
    bool selected = before.selection.count() == 0 || licence.reachesAcross;
    before.topology->forEachCopy(vertex, [&](VertexId copy) {
        held = held || before.lockedMeshes.contains(before.surface().meshOf(copy)) ||
               (licence.passesView ? before.selection.isHidden(copy, Hiding::ByHand) : before.selection.isHidden(copy));
        selected = selected || before.selection.strength(copy) > 0;
    });
    if (held || !selected) return "a hidden, locked or unselected vertex changed";
    return reweighted && !licence.passesMask && before.maskOf(vertex) == 0 ? "a masked vertex changed" : "";
}

}  // namespace

Licence licenceOf(const Step& step, const State& before, const State& after) {
    const auto anyLayer = [&](auto test) { return std::ranges::any_of(before.stack.layers, test); };
    const bool erases = std::ranges::contains(step.arguments, Step::Argument{"brush", "erase"});
    const bool fades =
        step.name.contains("layer") || erases ||
        (anyLayer([](const Layer& layer) { return layer.mask != kNone; }) && before.masks != after.masks) ||
        (!before.stack.isFlat() && before.rules.influenceLimit != after.rules.influenceLimit);
    return {.switchesDeform = step.name == "deform",
            .reachesAcross = step.name == "mirror" || step.name == "optimize" || step.name == "update-lods" ||
                             anyLayer([](const Layer& layer) { return layer.mirrors; }),
            .raisesLimit = step.name == "import-weights",
            .passesMask = step.name == "repair" || anyLayer([](const Layer& layer) { return layer.mirrors; }),
            .passesView = step.name == "update-lods",
            .replacesWork = step.name == "unskin" || step.name == "restore-work",
            .uncovers = fades || (step.name == "deform" && !before.stack.isFlat())};
}

std::string brokenInvariant(const State& before, const State& after, Licence licence) {
    Rules rules = before.rules;
    rules.bones.resize(after.rules.bones.size());
    for (VertexId vertex = 0; vertex < after.weights.size(); ++vertex) {
        // An edit starts from the point's weights, which a copy's may differ from by rounding.
        const bool edited = !std::ranges::equal(before.weights[vertex], after.weights[vertex]);
        const Row was(std::from_range, before.weights[edited ? before.topology->pointOf[vertex] : vertex]);
        std::string broken = checkVertex(before, after, rules, vertex, was, licence);
        if (broken.empty() && !licence.replacesWork) broken = checkMasks(before, after, vertex);
        if (!broken.empty())
            return broken + " at " + vertexLabel(after, vertex) + ":" + textOf(was) + " became" +
                   textOf(after.weights[vertex]);
    }
    return "";
}

std::string brokenStack(const State& state) {
    if (state.stack.isFlat()) return "";
    State fresh = state;
    fresh.recomposite();
    if (!fresh.weights.sameValuesAs(state.weights)) return "the composite is stale";
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        // Edits read points alone. Under a copy, the lower layers may differ from its point's by rounding.
        const float allowed = state.topology->isPoint(vertex) ? 1e-6f : kSeamRounding;
        if (largestDifference(fresh.edited()[vertex], state.edited()[vertex]) > allowed) return "the canvas is stale";
        const VertexId point = state.topology->pointOf[vertex];
        for (const Layer& layer : state.stack.layers) {
            if (!isWellFormed(layer.weights[vertex], state.rules.bones.size()) ||
                !(layer.coverage[vertex] >= 0 && layer.coverage[vertex] <= 1))
                return layer.name + " is not within 0..1";
            if (layer.coverage[vertex] != layer.coverage[point] ||
                largestDifference(layer.weights[vertex], layer.weights[point]) > kSeamRounding)
                return "copies differ in " + layer.name;
        }
    }
    return "";
}

}  // namespace sinew::testing
