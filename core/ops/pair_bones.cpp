#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report pairBonesByHand(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const BoneId bone = arguments.id("bone", state);
    const BoneId partner = arguments.id("with", state);
    std::vector<BoneSwitches>& bones = state.rules.bones;
    for (const BoneId end : {bone, partner}) {
        if (end != kNone && bones[end].opposite != kNone)
            bones[std::exchange(bones[end].opposite, kNone)].opposite = kNone;
    }
    bones[bone].opposite = partner;
    if (partner != kNone) bones[partner].opposite = bone;
    return {};
}

}  // namespace

Operations pairBonesOperations() {
    return {{"pair-bones",
             "Say which bone is the opposite of another, for mirroring and symmetry, where names and positions get it "
             "wrong.",
             {Parameter::bone("bone", "One bone").required(),
              Parameter::bone("with", "Its opposite; itself if it has none").orWord("auto").required()},
             pairBonesByHand}};
}

}  // namespace sinew
