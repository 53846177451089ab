#pragma once

#include "core/weights/skin_view.h"

namespace sinew {

/// The connected pieces of the whole surface: a body, a shirt, a button, a card of hair.
struct Pieces {
    explicit Pieces(const SkinView& skin);

    size_t size() const { return points.size(); }

    std::vector<uint32_t> of;  ///< By vertex.
    Grouped<VertexId> points;
    std::vector<Box> bounds;
};

/// A third of the area of the triangles at a point, in the bind pose.
float areaAt(const SkinView& skin, VertexId point);

}  // namespace sinew
