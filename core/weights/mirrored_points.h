#pragma once

#include "core/rig/mirror.h"
#include "core/weights/rewrite.h"

namespace sinew {

/// The mirror image of `points`. Each point reads the amounts where its own image lies on the bind surface,
/// so neither the pose nor the mesh need be symmetric.
std::vector<WeightedPoint> mirroredPoints(std::span<const WeightedPoint> points, const Mirror& mirror,
                                          const Topology& topology);

}  // namespace sinew
