#include "core/weights/skin_view.h"

#include "core/rig/bone_pairs.h"

namespace sinew {

std::vector<BoneId> oppositeBones(const SkinView& skin, const Mirror& mirror) {
    std::vector<BoneId> partners = pairBones(skin.skeleton, mirror, skin.rig.bindBounds.diagonal());
    for (BoneId bone = 0; bone < partners.size(); ++bone) {
        const BoneId said = skin.rules.bones[bone].opposite;
        if (said != kNone) {
            partners[bone] = said;
        } else if (skin.rules.bones[partners[bone]].opposite != kNone) {
            partners[bone] = bone;
        }
    }
    return partners;
}

}  // namespace sinew
