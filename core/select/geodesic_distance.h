#pragma once

#include "core/deform/posed_surface.h"
#include "core/rig/topology.h"
#include "core/select/selection.h"

namespace sinew {

struct PointDistance {
    VertexId point;
    float distance;
};

/// Measures distances along the shown surface, across seams but never through the air. A walk costs what
/// it reaches, so keep one walker for a whole stroke.
class GeodesicDistance {
public:
    /// All three must outlive it.
    GeodesicDistance(const Surface& surface, const Topology& topology, const Selection& selection);

    /// The points within `radius` of `start`.
    std::vector<PointDistance> around(const PosedSurface& posed, const SurfaceHit& start, float radius);
    /// The points within `radius` of any of `starts`.
    std::vector<PointDistance> around(std::span<const glm::vec3> positions, std::span<const VertexId> starts,
                                      float radius);

private:
    void begin(float limit);
    void offer(VertexId point, float distance);
    void collectSteps(std::span<const VertexId> points);
    template <typename Position>
    void takeSteps(Position position);
    template <typename Position>
    std::vector<PointDistance> march(Position position, float radius);

    const Surface& surface_;
    const Topology& topology_;
    const Selection& selection_;
    std::vector<float> distances_;
    std::vector<uint8_t> settled_;
    std::vector<VertexId> touched_;
    /// The points that wait, binned by distance. Within a bin their order hardly matters, so nothing is sorted.
    std::vector<std::vector<VertexId>> bins_;
    /// Each is a settled point, another corner of one of its triangles, and the third, which they may bring nearer.
    std::vector<Triangle> steps_;
    float binsPerMetre_ = 0;
    size_t bin_ = 0;
};

}  // namespace sinew
