#include "core/weights/fallback_bone.h"

namespace sinew {
namespace {

using Role = WriteRule::Role;

/// Fewest generations down, then nearest in the bind pose.
BoneId closestWeightedDescendant(const Skeleton& skeleton, std::span<const Role> roles, BoneId top,
                                 std::span<const uint32_t> verticesByBone) {
    std::vector<uint32_t> depth(skeleton.bones.size(), kNone);
    depth[top] = 0;
    std::pair<uint32_t, float> best(kNone, kInfinity);
    BoneId found = kNone;
    for (BoneId bone = top + 1; bone < depth.size(); ++bone) {
        const BoneId parent = skeleton.bones[bone].parent;
        if (parent == kNone || depth[parent] == kNone) continue;
        const bool counts = roles[bone] != Role::Painted && roles[bone] != Role::Inert && verticesByBone[bone] > 0;
        if (!counts) {
            depth[bone] = depth[parent] + (roles[bone] == Role::Painted ? 0 : 1);
            continue;
        }
        const std::pair closeness(depth[parent], glm::distance(skeleton.bindHead(bone), skeleton.bindHead(top)));
        if (roles[bone] == Role::Free && closeness < best) {
            best = closeness;
            found = bone;
        }
    }
    return found;
}

}  // namespace

BoneId findFallbackBone(const Skeleton& skeleton, std::span<const Role> roles, std::span<const BoneId> painted,
                        BoneId sink, std::span<const uint32_t> verticesByBone) {
    const BoneId top = std::ranges::min(painted);
    const BoneId parent = skeleton.bones[top].parent;
    BoneId ancestor = parent;
    while (ancestor != kNone && (verticesByBone[ancestor] == 0 || roles[ancestor] == Role::Inert)) {
        ancestor = skeleton.bones[ancestor].parent;
    }
    const bool oneOther = std::ranges::count(roles, Role::Free) == 1;
    const BoneId only = oneOther ? BoneId(std::ranges::find(roles, Role::Free) - roles.begin()) : kNone;
    const BoneId child = closestWeightedDescendant(skeleton, roles, top, verticesByBone);
    for (const BoneId candidate : {sink, ancestor, child, parent, only}) {
        if (candidate != kNone && roles[candidate] == Role::Free) return candidate;
    }
    return kNone;
}

}  // namespace sinew
