#pragma once

#include "core/rig/topology.h"
#include "core/select/selection.h"

namespace sinew {

/// Vertices that follow from the selected ones. Each result has all copies of its points.
struct Expander {
    const Surface& surface;
    const Topology& topology;
    std::span<const glm::vec3> positions;
    const Selection& selection;

    /// With every polygon that it touches.
    std::vector<VertexId> grown() const;
    /// Without the points that share a polygon with an unselected one.
    std::vector<VertexId> shrunk() const;
    /// Everything shown that is connected to it.
    std::vector<VertexId> linked() const;
    /// The loop through each edge whose ends are both selected.
    std::vector<VertexId> loops() const;
    /// The loop through the edge between two neighbouring points.
    std::vector<VertexId> loopThrough(VertexId from, VertexId to) const;
    std::vector<VertexId> withCopies(std::span<const VertexId> points) const;
};

/// Rebuilds the soft edge of a selection whose vertices or `softWidth` have changed.
void soften(Selection& selection, const Surface& surface, const Topology& topology,
            std::span<const glm::vec3> positions);

}  // namespace sinew
