#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/ops/new_skins.h"
#include "core/ops/whole_rows.h"
#include "core/solve/bind/automatic_weights.h"
#include "core/solve/bind/bones_for_skin.h"

namespace sinew {
namespace {

/// The bones to bind to, by character.
Grouped<BoneId> bonesToBind(const State& state, const Arguments& arguments) {
    const Assembly& assembly = *state.assembly;
    const auto all = Grouped<BoneId>::collect(assembly.characters().size(), [&](auto emit) {
        for (BoneId bone = 0; bone < state.rules.bones.size(); ++bone)
            emit(assembly.characterOf(*state.skeleton, bone), bone);
    });
    const std::vector<BoneId> named = arguments.ids<BoneId>("bone", state);
    std::vector<bool> used(state.rules.bones.size());
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        // Exporters leave traces of rounding.
        for (const auto& [bone, weight] : state.weights[vertex]) used[bone] = used[bone] || weight >= kFaintestNewcomer;
    }
    const auto isUsed = [&](BoneId bone) -> bool { return used[bone]; };
    Grouped<BoneId> chosen;
    for (CharacterId character = 0; character < all.size(); ++character) {
        // A finished rig has roots, targets and helpers that were never meant to carry skin.
        const bool usedOnly =
            arguments.text("bones") == "weighted" && std::ranges::count_if(all[character], isUsed) > 1;
        std::vector<BoneId> bones(std::from_range, all[character]);
        std::erase_if(bones, [&](BoneId bone) {
            return named.empty() ? (usedOnly && !isUsed(bone)) || state.skeleton->bones[bone].isStill
                                 : !std::ranges::contains(named, bone);
        });
        if (named.empty() && !usedOnly && arguments.text("bones") == "weighted")
            bones = bonesForSkin(state.skin(), character, bones);
        // What is selected may be meant for another character.
        if (bones.empty() && state.selection.count() > 0) bones = named;
        std::erase_if(bones, [&](BoneId bone) { return !state.rules.bones[bone].deforms; });
        chosen.items.append_range(bones);
        chosen.closeGroup();
    }
    if (chosen.items.empty()) throw Error(phrase("none of those bones deforms"));
    return chosen;
}

Report bind(State& state, const Arguments& arguments, Progress& progress) {
    const Grouped<BoneId> bones = bonesToBind(state, arguments);
    const auto hasNoBones = [&](MeshId mesh) { return bones[state.assembly->characterOf(mesh)].empty(); };
    Report skinning;
    std::vector<MeshId> unskinned = meshesToSkin(state, skinning);
    std::erase_if(unskinned, hasNoBones);
    addSkins(state, unskinned);
    std::vector<WeightedPoint> points = state.reached();
    std::erase_if(points, [&](const WeightedPoint& at) { return hasNoBones(state.surface().meshOf(at.point)); });
    Report report = Report::of(proposeRows(state, points, NewJoints::Allowed,
                                           automaticWeights(state.editedSkin(), pointsIn(points), bones, progress)));
    report.summary += phrase(", on %1", counted(std::set(std::from_range, bones.items).size(), "bone", "bones"));
    report.warnings.append_range(skinning.warnings);
    return report;
}

}  // namespace

Operations bindOperations() {
    return {{"bind",
             "Work out weights from the skeleton and the shape. A mesh with no skin gets one, unless it is scenery or "
             "a prop.",
             {Parameter::bone("bone", "A bone to bind to").repeated(),
              Parameter::choice("bones", {"weighted", "all"},
                                "If none is named: the deforming bones that have weight now (in a character with one "
                                "or none, all but helpers), or all")},
             bind,
             Writes::ActiveLayer}};
}

}  // namespace sinew
