#include "tests/support/invariants.h"

#include "core/base/text.h"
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

/// `was` has the bone numbers of `after`, and `rules` are those of `before` with the same.
std::string checkVertex(const State& before, const State& after, const Rules& rules, VertexId vertex, const Row& was,
                        Licence licence) {
    const RowView now = after.weights[vertex];
    if (!isWellFormed(now, after.rules.bones.size())) return "weights are not all within 0..1";
    if (largestDifference(now, after.weights[after.topology->pointOf[vertex]]) > 2e-6f) return "copies differ";
    if (rules.deformingCount(was) > 0 && after.rules.deformingCount(now) == 0) return "the last weight was lost";
    if (after.rules.deformingCount(now) > std::max(rules.influenceLimit, rules.deformingCount(was)))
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

    bool shown = false;
    bool selected = before.selection.count() == 0 || licence.reachesAcross;
    before.topology->forEachCopy(vertex, [&](VertexId copy) {
        shown = shown || !before.selection.isHidden(copy);
        selected = selected || before.selection.strength(copy) > 0;
    });
    if (!shown || !selected) return "a hidden or unselected vertex changed";
    return reweighted && before.maskOf(vertex) == 0 ? "a masked vertex changed" : "";
}

}  // namespace

std::string brokenInvariant(const State& before, const State& after, Licence licence) {
    // Removing a mask renumbers the bones after it.
    const std::vector<std::string> names = namesOf(after.skeleton->bones);
    std::vector<BoneId> renumbered;
    Rules rules = before.rules;
    rules.bones = after.rules.bones;
    for (BoneId bone = 0; bone < before.rules.bones.size(); ++bone) {
        const auto found = std::ranges::find(names, before.skeleton->bones[bone].name);
        renumbered.push_back(found == names.end() ? kNone : BoneId(found - names.begin()));
        if (found != names.end()) rules.bones[renumbered.back()] = before.rules.bones[bone];
    }
    for (VertexId vertex = 0; vertex < after.weights.size(); ++vertex) {
        Row was;
        for (const auto& [bone, weight] : before.weights[vertex]) {
            if (renumbered[bone] != kNone) was.push_back({renumbered[bone], weight});
        }
        const std::string broken = checkVertex(before, after, rules, vertex, was, licence);
        if (!broken.empty())
            return broken + " at " + vertexLabel(after, vertex) + ":" + textOf(was) + " became" +
                   textOf(after.weights[vertex]);
    }
    return "";
}

}  // namespace sinew::testing
