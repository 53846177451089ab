#pragma once

#include "core/base/progress.h"
#include "core/weights/skin_view.h"

namespace sinew {

/// Shares for each of `points`, which are sorted, on the `bones` of its character. None is left empty.
///
/// Each point is drawn to the limbs that it most likely belongs to, and that spreads over the surface as in bone heat
/// (Baran and Popović, 2007). Strands, rigid pieces and the face follow. It looks at the skeleton, the names and the
/// shape, never at the weights of `points`; those of the points around them are met smoothly.
std::vector<Row> automaticWeights(const SkinView& skin, std::span<const VertexId> points, const Grouped<BoneId>& bones,
                                  Progress& progress);

}  // namespace sinew
