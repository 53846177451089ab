#pragma once

#include "core/rig/rig.h"

namespace sinew {

/// The names that the same bone would have on the other side: "arm.L" gives "arm.R". None for "spine".
std::vector<std::string> oppositeNames(const std::string& name);

/// Each bone's partner across the mirror, or itself: by name, and failing that by position.
std::vector<BoneId> pairBones(const Skeleton& skeleton, const Mirror& mirror, float modelSize);

}  // namespace sinew
