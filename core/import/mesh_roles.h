#pragma once

#include "core/rig/clip.h"
#include "core/rig/rig.h"
#include "core/rig/skeleton.h"

namespace sinew {

/// Tells the character's own meshes from props and scenery. At least one is a part.
std::vector<MeshRole> findMeshRoles(const Rig& rig, const Skeleton& skeleton, std::span<const Clip> clips);

}  // namespace sinew
