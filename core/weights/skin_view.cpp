#include "core/weights/skin_view.h"

#include "core/rig/bone_pairs.h"

namespace sinew {

std::vector<BoneId> oppositeBones(const SkinView& skin, const Mirror& mirror) {
    std::vector<BoneId> partners = pairBones(skin.skeleton, skin.assembly, mirror);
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

std::vector<BoneId> mirroredBones(const SkinView& skin, const Mirror& mirror) {
    const Skeleton& skeleton = skin.skeleton;
    std::vector<BoneId> mirrored = oppositeBones(skin, mirror);
    for (BoneId bone = 0; bone < mirrored.size(); ++bone) {
        const std::optional<Plane>& plane = mirror.planeOf(skeleton, bone);
        if (!plane || mirrored[bone] != bone || skin.rules.bones[bone].opposite == bone) continue;
        const CharacterId character = skin.assembly.characterOf(skeleton, bone);
        const BoneId parent = skeleton.bones[bone].parent;
        const float height = plane->heightOf(skeleton.bindHead(bone));
        // A spine is seldom dead centre, so it takes more for a bone whose name and parent have no side.
        const bool expected =
            sideInName(skeleton.bones[bone].name) != 0 || (parent != kNone && mirrored[parent] != parent);
        if (std::abs(height) < (expected ? 0.002f : 0.02f) * mirror.sizeOf(character)) continue;
        if (parent != kNone) {
            mirrored[bone] = mirrored[parent];
            continue;
        }
        float nearest = kInfinity;
        for (BoneId other = 0; other < mirrored.size(); ++other) {
            const glm::vec3 head = skeleton.bindHead(other);
            const float distance = glm::distance(head, plane->reflect(skeleton.bindHead(bone)));
            if (plane->heightOf(head) / height > 0.5f || distance >= nearest ||
                skin.assembly.characterOf(skeleton, other) != character)
                continue;
            nearest = distance;
            mirrored[bone] = other;
        }
    }
    return mirrored;
}

}  // namespace sinew
