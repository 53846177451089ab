#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/ops/new_skins.h"
#include "core/ops/whole_rows.h"
#include "core/solve/bind/bone_heat.h"

namespace sinew {
namespace {

Report bind(State& state, const Arguments& arguments, Progress& progress) {
    std::vector<BoneId> bones = arguments.ids<BoneId>("bone", state);
    if (bones.empty()) {
        // A finished rig has roots, targets and helpers that were never meant to carry skin.
        const std::vector<uint32_t> usage = countVerticesByBone(state.weights, state.rules.bones.size());
        const bool usedOnly = arguments.text("bones") == "weighted" &&
                              std::ranges::count_if(usage, [](uint32_t count) { return count > 0; }) > 1;
        for (BoneId bone = 0; bone < usage.size(); ++bone) {
            if ((!usedOnly || usage[bone] > 0) && !state.skeleton->bones[bone].added) bones.push_back(bone);
        }
    }
    std::erase_if(bones, [&](BoneId bone) { return !state.rules.bones[bone].deforms; });
    if (bones.empty()) throw Error(phrase("none of those bones deforms"));
    Report skinning;
    addSkins(state, meshesToSkin(state, skinning));
    const std::vector<WeightedPoint> points = state.reached();
    Report report = Report::of(proposeRows(state, points, NewJoints::Allowed,
                                           boneHeat(state.editedSkin(), pointsIn(points), bones, progress)));
    report.summary += phrase(", on %1", counted(bones.size(), "bone", "bones"));
    report.warnings.append_range(skinning.warnings);
    return report;
}

}  // namespace

Operations bindOperations() {
    return {{"bind",
             "Work out weights from the skeleton and the shape. A mesh with no skin gets one, unless it is scenery or "
             "a prop.",
             {Parameter::bone("bone", "A bone to bind to").repeated(),
              Parameter::choice(
                  "bones", {"weighted", "all"},
                  "If none is named: the deforming bones that have weight now (all, in a file with none), or all")},
             bind,
             Writes::ActiveLayer}};
}

}  // namespace sinew
