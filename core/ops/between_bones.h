#pragma once

#include "core/base/phrase.h"
#include "core/ops/operation.h"
#include "core/ops/whole_rows.h"

namespace sinew {

inline BoneId freeBone(const State& state, BoneId bone) {
    const std::string name = inQuotes(state.skeleton->bones[bone].name);
    if (state.rules.bones[bone].locked) throw Error(phrase("%1 is locked. Unlock it to change it.", name));
    if (!state.rules.bones[bone].deforms) throw Error(phrase("%1 does not deform", name));
    return bone;
}

/// Lets `change(point, proposal)` edit a copy of each row that has one of `bones`.
template <typename Change>
Report reassign(State& state, std::span<const BoneId> bones, Change change) {
    std::vector<WeightedPoint> points = state.reached();
    std::erase_if(points, [&](const WeightedPoint& reached) {
        return std::ranges::none_of(bones,
                                    [&](BoneId bone) { return weightIn(state.edited()[reached.point], bone) > 0; });
    });
    return Report::of(proposeRows(state, points, NewJoints::Allowed, [&](size_t index, RowView row, Row& proposal) {
        proposal.assign(row.begin(), row.end());
        change(points[index].point, proposal);
        dropZeros(proposal);
    }));
}

inline void hand(Row& row, BoneId from, BoneId to, float fraction) {
    const float moved = weightIn(row, from) * fraction;
    weightOf(row, from) -= moved;
    weightOf(row, to) += moved;
}

}  // namespace sinew
