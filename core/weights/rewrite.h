#pragma once

#include <functional>

#include "core/rig/topology.h"
#include "core/weights/edit_stats.h"
#include "core/weights/weights.h"

namespace sinew {

/// A point that an edit reaches, and how strongly, 0..1.
struct WeightedPoint {
    VertexId point;
    float amount;
};

/// Edits one point's row through a WriteRule. Called from several threads at once, so it reads other
/// vertices from a snapshot only.
using RowEdit = std::function<BlockReason(const WeightedPoint&, Row&)>;

/// Hands `edit` each point's row of `from`, and stores the result in `weights`, on all copies of the
/// point. `points` are distinct, and in the order of their pages. `from` may be `weights` itself.
/// Fewer than `grain` points are not worth a second thread.
EditStats rewrite(Weights& weights, const Weights& from, const Topology& topology,
                  std::span<const WeightedPoint> points, const RowEdit& edit, size_t grain = 1024);

/// Brings the points of each page together.
void sortByPage(std::vector<WeightedPoint>& points);

}  // namespace sinew
