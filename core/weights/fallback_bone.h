#pragma once

#include "core/weights/write_rule.h"

namespace sinew {

/// The bone that takes weight which has nowhere else to go, or kNone: the first free one of the sink,
/// the nearest weighted ancestor, the closest weighted child, the parent, and the only other free bone.
BoneId findFallbackBone(const Skeleton& skeleton, std::span<const WriteRule::Role> roles,
                        std::span<const BoneId> painted, BoneId sink, std::span<const uint32_t> verticesByBone);

}  // namespace sinew
