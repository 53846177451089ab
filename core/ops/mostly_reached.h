#pragma once

#include "core/ops/operation.h"

namespace sinew {

/// Half an influence cannot be removed, so these act wholly wherever they reach at least half.
inline std::vector<WeightedPoint> mostlyReached(const State& state) {
    std::vector<WeightedPoint> points = state.reached();
    if (state.reachesEverything()) return points;
    std::erase_if(points, [](const WeightedPoint& reached) { return reached.amount < 0.5f; });
    for (WeightedPoint& reached : points) reached.amount = 1;
    return points;
}

}  // namespace sinew
