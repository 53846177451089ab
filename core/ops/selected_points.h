#pragma once

#include "core/base/phrase.h"
#include "core/ops/operation.h"

namespace sinew {

inline std::vector<WeightedPoint> selectedPoints(const State& state) {
    if (state.selection.count() == 0) throw Error(phrase("select some vertices first"));
    return state.reached();
}

inline Row meanShares(const State& state, std::span<const WeightedPoint> points, std::span<const uint32_t> among) {
    Row mean;
    for (const uint32_t i : among)
        addScaled(mean, state.rules.sharesOf(state.edited()[points[i].point]), points[i].amount);
    keepStrongest(mean, state.rules.influenceLimit);
    normalize(mean);
    return mean;
}

inline Grouped<uint32_t> allAsOne(size_t count) {
    Grouped<uint32_t> one{.items = std::vector<uint32_t>(count)};
    std::ranges::iota(one.items, 0);
    one.closeGroup();
    return one;
}

}  // namespace sinew
