#pragma once

#include "core/rig/rig.h"

namespace sinew {

/// Finds which of one character's meshes cannot be worn together, as they lie in each other's place: they coincide,
/// or each keeps breaking through the other. One that stays outside another is a layer over it, and so is any in doubt.
/// Call it after findLods().
void findOutfits(Rig& rig, const Skeleton& skeleton, std::span<const MeshId> meshes);

}  // namespace sinew
