#include "core/base/phrase.h"
#include "core/ops/between_bones.h"
#include "core/ops/catalogue.h"
#include "core/ops/whole_rows.h"
#include "core/solve/diffusion.h"

namespace sinew {
namespace {

BoneId heirOf(const State& state, BoneId bone, std::span<const BoneId> leaving) {
    BoneId heir = state.skeleton->bones[bone].parent;
    while (heir != kNone && (!state.rules.bones[heir].deforms || std::ranges::contains(leaving, heir)))
        heir = state.skeleton->bones[heir].parent;
    if (heir == kNone) throw Error(phrase("%1 has no deforming parent", inQuotes(state.skeleton->bones[bone].name)));
    return freeBone(state, heir);
}

Report removeInfluence(State& state, const Arguments& arguments, Progress& progress) {
    const std::vector<BoneId> bones = arguments.ids<BoneId>("bone", state);
    std::vector<BoneId> heirs;
    for (const BoneId bone : bones) {
        freeBone(state, bone);
        if (arguments.text("to") == "parent") heirs.push_back(heirOf(state, bone, bones));
    }
    if (!heirs.empty()) {
        return reassign(state, bones, [&](VertexId, Row& row) {
            for (size_t i = 0; i < bones.size(); ++i) hand(row, bones[i], heirs[i], 1);
        });
    }
    const auto without = [&](RowView row) {
        Row rest = state.rules.sharesOf(row);
        std::erase_if(rest, [&](const Influence& share) { return std::ranges::contains(bones, share.bone); });
        normalize(rest);
        return rest;
    };
    // A vertex with no other bone takes after the surface around it, and failing that goes to the parent.
    std::vector<VertexId> emptied = pointsIn(state.reached());
    std::erase_if(emptied, [&](VertexId point) {
        return !without(state.edited()[point]).empty() || state.rules.deformingSum(state.edited()[point]) == 0;
    });
    const auto toParent = [&](VertexId point) {
        return Row{{heirOf(state, state.rules.sharesOf(state.edited()[point]).front().bone, bones), 1}};
    };
    const std::vector<Row> filled = inpaint(
        state.editedSkin(), emptied, [&](VertexId point) { return without(state.edited()[point]); }, toParent,
        progress);
    return reassign(state, bones, [&](VertexId point, Row& row) {
        row = without(row);
        if (row.empty()) row = filled[size_t(std::ranges::lower_bound(emptied, point) - emptied.begin())];
    });
}

}  // namespace

Operations removeInfluenceOperations() {
    return {{"remove-influence",
             "Take bones off the selection altogether.",
             {Parameter::bone("bone", "A bone to take off").repeated().required(),
              Parameter::choice("to", {"others", "parent"},
                                "Whether its weight goes to each vertex's other bones, or to its parent")},
             removeInfluence,
             Writes::ActiveLayer}};
}

}  // namespace sinew
