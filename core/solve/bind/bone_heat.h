#pragma once

#include "core/base/progress.h"
#include "core/weights/skin_view.h"

namespace sinew {

/// Automatic shares for each of `points`, which are sorted, on the `bones` of its character. None is left empty.
///
/// Each point is heated by the nearest bone that it can see from inside the body, and the heat spreads
/// over the surface (Baran and Popović, 2007). It looks at the skeleton and the mesh, never at the weights
/// of `points`; those of the points around them are met smoothly.
std::vector<Row> boneHeat(const SkinView& skin, std::span<const VertexId> points, const Grouped<BoneId>& bones,
                          Progress& progress);

}  // namespace sinew
