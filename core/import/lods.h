#pragma once

#include "core/rig/rig.h"

namespace sinew {

/// Gives those of one character's meshes that are levels of detail their levels, by the file's LOD groups or by name.
void findLods(Rig& rig, const Skeleton& skeleton, std::span<const MeshId> meshes);

}  // namespace sinew
