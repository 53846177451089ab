#include "ui/session/bone_listing.h"

#include <map>

#include "core/rig/anatomy.h"
#include "core/rig/bone_pairs.h"
#include "ui/widgets/text.h"

namespace sinew {

QString sharedPrefix(const Skeleton& skeleton) {
    std::map<QString, size_t> counts;
    for (const Bone& bone : skeleton.bones) {
        const QString name = qt(bone.name);
        for (qsizetype end = 2; end < name.size(); ++end) {
            if (!name[end - 1].isLetterOrNumber() || (name[end - 1].isLower() && name[end].isUpper()))
                ++counts[name.first(end)];
        }
    }
    QString longest;
    for (const auto& [prefix, count] : counts) {
        // Hair and skirt bones, which are named otherwise, may outnumber the body's.
        const bool isARigsName =
            prefix.size() > 6 && !prefix.back().isLetter() && sideInName(prefix.toStdString() + "x") == 0;
        if (count >= 4 && 10 * count >= (isARigsName ? 3 : 6) * skeleton.bones.size() && prefix.size() > longest.size())
            longest = prefix;
    }
    return longest;
}

std::vector<BoneId> listedUnder(const Skeleton& skeleton) {
    constexpr int kDeepest = 7;
    const Grouped<BoneId> children = childrenOfBones(skeleton);
    // Twist bones and end markers beside it do not break a chain.
    const auto continues = [&](BoneId bone) {
        const BoneId parent = skeleton.bones[bone].parent;
        return parent != kNone && std::ranges::none_of(children[parent], [&](BoneId other) {
                   return other != bone && (!children[other].empty() || children[bone].empty());
               });
    };
    std::vector<BoneId> holders;
    std::vector<int> depths;
    for (BoneId bone = 0; bone < skeleton.bones.size(); ++bone) {
        const BoneId parent = skeleton.bones[bone].parent;
        const bool isBeside = parent != kNone && ((continues(bone) && continues(parent)) || depths[parent] == kDeepest);
        holders.push_back(isBeside ? holders[parent] : parent);
        depths.push_back(parent == kNone ? 0 : depths[parent] + (isBeside ? 0 : 1));
    }
    return holders;
}

}  // namespace sinew
