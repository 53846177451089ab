#pragma once

#include <QString>

#include "core/rig/skeleton.h"

namespace sinew {

/// What most bones' names begin with, such as "mixamorig:". It ends where a word does.
QString sharedPrefix(const Skeleton& skeleton);

/// For each bone, the one that the list shows it under, or kNone. A chain is listed under its first bone and not
/// step by step, so that the tip of a finger is still in sight.
std::vector<BoneId> listedUnder(const Skeleton& skeleton);

}  // namespace sinew
