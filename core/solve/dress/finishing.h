#pragma once

#include "core/weights/skin_view.h"

namespace sinew {

/// Rows that a garment has taken from a body, before they are written.
struct TakenRows {
    std::span<const VertexId> points;  ///< Sorted.
    std::span<Row> rows;
    /// For each, whether its normal faces the body.
    const std::vector<bool>& facesBody;
    float bodySize;
};

/// Gives a lining, and the inner wall of thick cloth, the weights of the shell over it.
void tieLinings(const SkinView& skin, const TakenRows& taken);
/// Gives each button and buckle one row throughout: that of the cloth that it sits on.
void stiffenTrimmings(const SkinView& skin, const TakenRows& taken);
/// Keeps `limit` bones, in such a way that neighbours which were alike stay alike.
void limitSmoothly(Row& row, size_t limit);

}  // namespace sinew
