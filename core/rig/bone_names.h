#pragma once

#include "core/rig/skeleton.h"

namespace sinew {

/// For each of `names`, the bone of that name; or else the only one that matches apart from namespace,
/// case and punctuation; or else kNone.
std::vector<BoneId> matchBones(std::span<const std::string> names, const Skeleton& skeleton);

}  // namespace sinew
