#pragma once

#include "core/weights/skin_view.h"

namespace sinew {

// What agreed before a solve must agree after it. `rows` has new shares, or nothing, for each of `points`, which are
// sorted. `skin` still has the old ones.

/// Points that were mirror images of each other, in place and in weights, get the mean of their rows.
void keepSymmetric(const SkinView& skin, std::span<const VertexId> points, std::vector<Row>& rows);
/// So do points that touch and had the same weights, even if no seam joins them.
void keepTouching(const SkinView& skin, std::span<const VertexId> points, std::vector<Row>& rows);

}  // namespace sinew
