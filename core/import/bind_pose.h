#pragma once

#include "core/formats/scene.h"

namespace sinew {

/// Gives every node and skin its place in the bind pose, from the skins' bind matrices. Throws Error.
void findBindPose(Skeleton& skeleton, const Scene& scene);

}  // namespace sinew
