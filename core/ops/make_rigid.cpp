#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/ops/new_skins.h"
#include "core/ops/selected_points.h"
#include "core/ops/whole_rows.h"
#include "core/solve/diffusion.h"

namespace sinew {
namespace {

Report makeRigid(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const BoneId bone = arguments.id("bone", state);
    if (bone != kNone && !state.rules.bones[bone].deforms)
        throw Error(phrase("%1 does not deform", inQuotes(arguments.text("bone"))));
    if (Report unused; bone != kNone && state.selection.count() > 0) addSkins(state, meshesToSkin(state, unused));
    const std::vector<WeightedPoint> points = selectedPoints(state);
    const Grouped<uint32_t> pieces =
        arguments.isOn("each-piece") ? piecesOf(*state.topology, pointsIn(points)) : allAsOne(points.size());
    std::vector<Row> rows(points.size());
    for (size_t piece = 0; piece < pieces.size(); ++piece) {
        const Row row = bone != kNone ? Row{{bone, 1}} : meanShares(state, points, pieces[piece]);
        for (const uint32_t i : pieces[piece]) rows[i] = row;
    }
    return Report::of(proposeRows(state, points, NewJoints::Allowed, rows));
}

}  // namespace

Operations makeRigidOperations() {
    return {{"make-rigid",
             "Give the selection one set of weights throughout, so that it moves without bending.",
             {Parameter::bone("bone", "Put it wholly on this bone, instead of on the mean of its weights"),
              Parameter::toggle("each-piece", true, "Whether each connected piece gets its own mean")},
             makeRigid,
             Writes::ActiveLayer}};
}

}  // namespace sinew
