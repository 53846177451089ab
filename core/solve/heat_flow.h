#pragma once

#include "core/base/sparse_array.h"
#include "core/weights/rewrite.h"
#include "core/weights/skin_view.h"

namespace sinew {

/// Lets values flow like heat over a patch of the bind surface, for a distance that is given in metres and not in
/// edges. So it does the same on a coarse mesh as on a dense one. The points around the patch keep their values.
class HeatFlow {
public:
    /// A point's amount scales how long heat flows there. Where it is 1, a spot spreads to the standard deviation
    /// `sigma`, or across about one edge if that is further.
    HeatFlow(const SkinView& skin, std::span<const WeightedPoint> patch, float sigma);

    /// The patch, and then the points around it.
    std::span<const VertexId> points() const { return points_; }
    /// A point's place among those, or kNone.
    uint32_t slotOf(VertexId point) const { return slots_[point]; }

    /// Four fields at once, with a value for each of points().
    std::vector<glm::vec4> flow(std::vector<glm::vec4> values) const;

private:
    struct Link {
        uint32_t slot;
        float weight;
    };

    uint32_t addPoint(VertexId point);
    float addLinks(const SkinView& skin, VertexId point);

    std::vector<VertexId> points_;
    SparseArray<uint32_t> slots_;
    /// For each point of the patch, what one short step of the flow makes it of.
    Grouped<Link> links_;
    std::vector<float> coefficients_;
};

}  // namespace sinew
