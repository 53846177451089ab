#pragma once

#include "core/formats/scene.h"

namespace sinew {

/// Finds the bones, their bind pose, and a joint for every bone in every skin. The scene's instances
/// are in their final order. Throws Error.
Skeleton buildSkeleton(const Scene& scene);

/// Points each bone at its next one, or else into the part of the mesh that it moves.
void placeBoneTails(Skeleton& skeleton, const Rig& rig, const Weights& weights);

}  // namespace sinew
