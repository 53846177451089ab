#pragma once

#include <optional>

#include "core/state/state.h"

namespace sinew::testing {

/// What Flatten, at its defaults, does to a shoulder whose arm is raised 60 degrees and whose vertices are selected.
struct FlattenTrial {
    std::string bone;
    /// The mean squared L1 difference of shares across the edges that touch the selection: after, over before.
    double roughnessGrowth;
    /// Of bumps that were planted in the weights there: their mean distance from the sound surface, after over before.
    double bumpsLeft;
    size_t bumps;
    State sound, flattened, bumpy, mended;
};

/// Nothing if the rig has no upper arm .
std::optional<FlattenTrial> tryFlatten(const State& rig);

}  // namespace sinew::testing
