#include "core/rig/bone_names.h"

#include <map>

#include "core/base/text.h"

namespace sinew {
namespace {

std::string essenceOf(const std::string& name) {
    std::string essence = lowerAscii(name.substr(name.find_last_of(":|") + 1));
    std::erase_if(essence,
                  [](char letter) { return letter == ' ' || letter == '_' || letter == '.' || letter == '-'; });
    return essence.starts_with("mixamorig") ? essence.substr(9) : essence;
}

}  // namespace

std::vector<BoneId> matchBones(std::span<const std::string> names, const Skeleton& skeleton) {
    std::map<std::string, BoneId> exact;
    std::multimap<std::string, BoneId> loose;
    for (BoneId bone = 0; bone < skeleton.bones.size(); ++bone) {
        exact[skeleton.bones[bone].name] = bone;
        loose.emplace(essenceOf(skeleton.bones[bone].name), bone);
    }
    std::vector<BoneId> bones;
    for (const std::string& name : names) {
        const std::string essence = essenceOf(name);
        const BoneId similar = loose.count(essence) == 1 ? loose.find(essence)->second : kNone;
        bones.push_back(exact.contains(name) ? exact[name] : similar);
    }
    return bones;
}

}  // namespace sinew
