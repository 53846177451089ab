#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report addMask(State& state, const Arguments& arguments, Progress& /*progress*/) {
    BoneId mask = kNone;
    state.editSkeleton([&](Skeleton& skeleton) { mask = skeleton.addMask(arguments.text("name")); });
    if (state.selection.count() > 0) {
        const WriteRule rule = state.writeRule();
        const WriteRule::Target target = rule.target({&mask, 1}, state.weights);
        rewrite(state.weights, *state.topology, state.reached(), [&](const WeightedPoint& reached, Row& row) {
            return rule.paint(reached.point, row, target, Change::by(reached.amount));
        });
    }
    return {phrase("Added the mask %1", inQuotes(arguments.text("name"))), {}};
}

Report removeMask(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const BoneId mask = arguments.id("name", state);
    const std::string name = inQuotes(arguments.text("name"));
    if (!state.skeleton->bones[mask].isMask()) throw Error(phrase("%1 is a bone, not a mask", name));
    if (state.rules.bones[mask].locked) throw Error(phrase("%1 is locked. Unlock it to remove it.", name));

    const auto renumber = [mask](BoneId& bone) {
        if (bone != kNone && bone >= mask) bone = bone == mask ? kNone : bone - 1;
    };
    Row row;
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        row.assign(state.weights[vertex].begin(), state.weights[vertex].end());
        std::erase_if(row, [&](const Influence& influence) { return influence.bone == mask; });
        for (Influence& influence : row) renumber(influence.bone);
        state.weights.set(vertex, row);
    }
    for (BoneSwitches& bone : state.rules.bones) renumber(bone.opposite);
    for (Influence& copied : state.clipboard) renumber(copied.bone);
    renumber(state.rules.sink);
    renumber(state.rules.mask);
    state.rules.bones.erase(state.rules.bones.begin() + mask);
    state.editSkeleton([&](Skeleton& skeleton) { skeleton.removeMask(mask); });
    return {phrase("Removed the mask %1", name), {}};
}

}  // namespace

Operations maskOperations() {
    return {
        {"add-mask",
         "Add a paintable group with no bone, filled from the selection. Once it is the active mask, it scales every "
         "edit.",
         {Parameter::of(Parameter::Type::Text, "name", "The new mask's name", "Mask")},
         addMask,
         {{"Bones", "Add Mask…", "name=?", "", true}}},
        {"remove-mask",
         "Delete a mask.",
         {Parameter::bone("name", "The mask").required()},
         removeMask,
         {{"Bones", "Remove Mask", "name=@", ""}}},
    };
}

}  // namespace sinew
