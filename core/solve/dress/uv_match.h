#pragma once

#include "core/rig/rig.h"

namespace sinew {

/// For each vertex of a mesh, from its first, the place on one of the `sources` that has the same UV. Where a layout
/// is mirrored or stacked, the place that lies most alike wins. Throws Error unless some source has that layout.
std::vector<SurfacePoint> matchByUv(const Rig& rig, MeshId mesh, const Rig& from, std::span<const MeshId> sources);

}  // namespace sinew
