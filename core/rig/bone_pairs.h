#pragma once

#include "core/rig/skeleton.h"

namespace sinew {

class Assembly;
class Mirror;

/// The names that the other side may have: `hand.R` for `hand.L`, and so on.
std::vector<std::string> oppositeNames(const std::string& name);
/// 1 if a name says left, -1 if it says right, and otherwise 0.
int sideInName(const std::string& name);
/// Those of `bones` whose names differ only in their side.
std::vector<std::pair<BoneId, BoneId>> pairsByName(const Skeleton& skeleton, std::span<const BoneId> bones);

/// The angle about Y that a skeleton faces at, going by its named sides: 0 for +Z, or if it has none.
float facingDegrees(const Skeleton& skeleton);

/// Each bone's partner within its character, or itself: by name, and then by position.
std::vector<BoneId> pairBones(const Skeleton& skeleton, const Assembly& assembly, const Mirror& mirror);

}  // namespace sinew
