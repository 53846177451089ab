#pragma once

#include "core/rig/skeleton.h"

namespace sinew {

/// Fills in the bones of `from` that are kNone in `partners` with bones of `to` that are not taken. It goes by where
/// they lie, by the hierarchy, and by the part of the body that their names say. Pose and size may differ.
void matchByPlace(const Skeleton& from, const Skeleton& to, std::vector<BoneId>& partners);

}  // namespace sinew
