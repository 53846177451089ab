#pragma once

#include "core/storage/work.h"

namespace sinew {

struct Carried {
    /// How many vertices got some of the work, and how. Empty if none did.
    std::string summary;
    /// A sentence for each thing that did not fit.
    std::vector<std::string> notes;
    /// True if all of it came over exactly, so that the state now holds all that the work did.
    bool whole = true;
};

/// Gives `state` the work's rules, layers, masks, selections, poses and weights, as far as its model can take them.
/// `inFile` are the weights of the model itself. The caller then rebuilds the topology.
Carried carryOver(const Work& work, State& state, const Weights& inFile);

}  // namespace sinew
