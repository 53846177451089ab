#pragma once

#include "core/rig/rig.h"
#include "core/weights/weights.h"

namespace sinew {

/// Tells a file's characters apart by which bones move which meshes, and fills in Rig::meshOfBone and each place's
/// character.
void findCharacters(Rig& rig, const Skeleton& skeleton, const Weights& weights);

}  // namespace sinew
