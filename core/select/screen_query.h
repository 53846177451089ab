#pragma once

#include "core/deform/posed_surface.h"
#include "core/rig/topology.h"
#include "core/select/selection.h"

namespace sinew {

/// A region of the screen, in pixels.
struct ScreenShape {
    Rect bounds;
    std::function<bool(glm::vec2)> contains;

    static ScreenShape box(glm::vec2 corner, glm::vec2 opposite);
    /// A circle dragged from `from` to `to`.
    static ScreenShape circle(glm::vec2 from, glm::vec2 to, float radius);
    /// Closed for the caller. Where it winds round twice is still inside.
    static ScreenShape lasso(std::vector<glm::vec2> outline);
};

/// The vertices that show inside `shape`, with their copies. With `through`, also those that the surface covers.
std::vector<VertexId> verticesInShape(const PosedSurface& posed, const Topology& topology, const Selection& selection,
                                      const Projection& projection, const ScreenShape& shape, bool through);

}  // namespace sinew
