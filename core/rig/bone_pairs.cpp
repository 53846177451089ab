#include "core/rig/bone_pairs.h"

#include <unordered_map>

namespace sinew {
namespace {

bool isLower(char letter) { return letter >= 'a' && letter <= 'z'; }
bool isUpper(char letter) { return letter >= 'A' && letter <= 'Z'; }

/// True between the words of "upper_arm", "UpperArm", "LArm" or "arm1".
bool isWordBoundary(std::string_view name, size_t at) {
    if (at == 0 || at == name.size()) return true;
    const char before = name[at - 1];
    const char after = name[at];
    if (isLower(before)) return !isLower(after);
    if (!isUpper(before)) return true;
    return isUpper(after) ? at + 1 < name.size() && isLower(name[at + 1]) : !isLower(after);
}

void pairByPosition(const Skeleton& skeleton, const Mirror& mirror, float tolerance, std::vector<BoneId>& partner) {
    const auto isFree = [&](BoneId bone) { return partner[bone] == bone; };
    const auto gap = [&](BoneId a, BoneId b) {
        return glm::distance(mirror.reflect(skeleton.bindHead(a)), skeleton.bindHead(b));
    };
    // Tails are guesses, so they only tell apart bones that start at one joint.
    const auto mismatch = [&](BoneId a, BoneId b) {
        return gap(a, b) + 0.25f * glm::distance(mirror.reflect(skeleton.bindTail(a)), skeleton.bindTail(b));
    };
    for (BoneId bone = 0; bone < partner.size(); ++bone) {
        if (!isFree(bone)) continue;
        const BoneId parent = skeleton.bones[bone].parent;
        const BoneId oppositeParent = parent == kNone ? kNone : partner[parent];
        // A bone on the centre line is its own best match.
        float best = 0.5f * mismatch(bone, bone);
        BoneId found = bone;
        for (BoneId other = bone + 1; other < partner.size(); ++other) {
            if (!isFree(other) || skeleton.bones[other].parent != oppositeParent || gap(bone, other) > tolerance)
                continue;
            if (const float distance = mismatch(bone, other); distance < best) {
                best = distance;
                found = other;
            }
        }
        std::swap(partner[bone], partner[found]);
    }
}

}  // namespace

std::vector<std::string> oppositeNames(const std::string& name) {
    static constexpr std::array<std::string_view, 14> kSides{"Left", "Right", "left", "right", "LEFT", "RIGHT", "Lf",
                                                             "Rt",   "lf",    "rt",   "L",     "R",    "l",     "r"};
    std::vector<std::string> names;
    for (size_t side = 0; side < kSides.size(); ++side) {
        const std::string_view word = kSides[side];
        for (size_t at = name.find(word); at != std::string::npos; at = name.find(word, at + 1)) {
            const bool spelledOut = word.size() > 2;
            if (!spelledOut && !(isWordBoundary(name, at) && isWordBoundary(name, at + word.size()))) continue;
            names.push_back(std::string(name).replace(at, word.size(), kSides[side ^ 1]));
        }
    }
    return names;
}

std::vector<BoneId> pairBones(const Skeleton& skeleton, const Mirror& mirror, float modelSize) {
    std::unordered_map<std::string_view, BoneId> byName;
    for (BoneId bone = 0; bone < skeleton.bones.size(); ++bone) byName[skeleton.bones[bone].name] = bone;

    std::vector<BoneId> partner(skeleton.bones.size());
    std::ranges::iota(partner, 0);
    for (BoneId bone = 0; bone < partner.size(); ++bone) {
        for (const std::string& name : oppositeNames(skeleton.bones[bone].name)) {
            const auto found = byName.find(name);
            if (found == byName.end()) continue;
            const BoneId other = found->second;
            if (partner[bone] == bone && partner[other] == other) std::swap(partner[bone], partner[other]);
        }
    }
    pairByPosition(skeleton, mirror, 0.02f * modelSize, partner);
    return partner;
}

}  // namespace sinew
