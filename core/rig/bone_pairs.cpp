#include "core/rig/bone_pairs.h"

#include <numeric>
#include <ranges>
#include <unordered_map>

#include "core/rig/assembly.h"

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

constexpr std::array<std::string_view, 14> kSides{"Left", "Right", "left", "right", "LEFT", "RIGHT", "Lf",
                                                  "Rt",   "lf",    "rt",   "L",     "R",    "l",     "r"};

/// Calls `visit(position in the name, index into kSides)`, for the longer words first.
template <typename Visit>
void forEachSideWord(const std::string& name, Visit visit) {
    for (size_t side = 0; side < kSides.size(); ++side) {
        const std::string_view word = kSides[side];
        for (size_t at = name.find(word); at != std::string::npos; at = name.find(word, at + 1)) {
            if (word.size() > 2 || (isWordBoundary(name, at) && isWordBoundary(name, at + word.size())))
                visit(at, side);
        }
    }
}

void pairByPosition(const Skeleton& skeleton, std::span<const BoneId> bones, const Plane& mirror, float tolerance,
                    std::vector<BoneId>& partner) {
    const auto isFree = [&](BoneId bone) { return partner[bone] == bone; };
    const auto gap = [&](BoneId a, BoneId b) {
        return glm::distance(mirror.reflect(skeleton.bindHead(a)), skeleton.bindHead(b));
    };
    // Tails are guesses, so they only tell apart bones that start at one joint.
    const auto mismatch = [&](BoneId a, BoneId b) {
        return gap(a, b) + 0.25f * glm::distance(mirror.reflect(skeleton.bindTail(a)), skeleton.bindTail(b));
    };
    for (const auto [index, bone] : std::views::enumerate(bones)) {
        if (!isFree(bone)) continue;
        const BoneId parent = skeleton.bones[bone].parent;
        const BoneId oppositeParent = parent == kNone ? kNone : partner[parent];
        // A bone on the centre line is its own best match.
        float best = 0.5f * mismatch(bone, bone);
        BoneId found = bone;
        for (const BoneId other : bones | std::views::drop(index + 1)) {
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
    std::vector<std::string> names;
    forEachSideWord(name, [&](size_t at, size_t side) {
        names.push_back(std::string(name).replace(at, kSides[side].size(), kSides[side ^ 1]));
    });
    return names;
}

int sideInName(const std::string& name) {
    int found = 0;
    forEachSideWord(name, [&](size_t, size_t side) {
        if (found == 0) found = side % 2 == 0 ? 1 : -1;
    });
    return found;
}

std::vector<std::pair<BoneId, BoneId>> pairsByName(const Skeleton& skeleton, std::span<const BoneId> bones) {
    std::unordered_map<std::string_view, BoneId> unpaired;
    for (const BoneId bone : bones) unpaired[skeleton.bones[bone].name] = bone;
    std::vector<std::pair<BoneId, BoneId>> pairs;
    for (const BoneId bone : bones) {
        for (const std::string& name : oppositeNames(skeleton.bones[bone].name)) {
            if (!unpaired.contains(name) || unpaired.erase(skeleton.bones[bone].name) == 0) continue;
            pairs.emplace_back(bone, unpaired.extract(name).mapped());
        }
    }
    return pairs;
}

float facingDegrees(const Skeleton& skeleton) {
    std::vector<BoneId> bones(skeleton.bones.size());
    std::ranges::iota(bones, 0);
    glm::vec3 left(0);
    for (const auto& [one, other] : pairsByName(skeleton, bones))
        left +=
            unitOr(skeleton.bindHead(one) - skeleton.bindHead(other), {}) * float(sideInName(skeleton.bones[one].name));
    // A stance may be a little askew, and the character still faces along an axis.
    return glm::length(glm::vec2(left.x, left.z)) < 0.5f
               ? 0
               : 90 * std::round(glm::degrees(std::atan2(-left.z, left.x)) / 90);
}

std::vector<BoneId> pairBones(const Skeleton& skeleton, const Assembly& assembly, const Mirror& mirror) {
    std::vector<BoneId> partner(skeleton.bones.size());
    std::ranges::iota(partner, 0);
    const auto bonesOf = Grouped<BoneId>::collect(assembly.characters().size(), [&](auto emit) {
        for (BoneId bone = 0; bone < partner.size(); ++bone) emit(assembly.characterOf(skeleton, bone), bone);
    });
    for (CharacterId character = 0; character < bonesOf.size(); ++character) {
        for (const auto& [one, other] : pairsByName(skeleton, bonesOf[character]))
            std::swap(partner[one], partner[other]);
        if (const std::optional<Plane>& plane = mirror.planes()[character])
            pairByPosition(skeleton, bonesOf[character], *plane, 0.02f * mirror.sizeOf(character), partner);
    }
    return partner;
}

}  // namespace sinew
