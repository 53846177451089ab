#pragma once

#include "core/state/state.h"

namespace sinew::testing {

/// Hips and two legs, close together, with loose "Trousers L", "Trousers R" and a flared "Skirt" that have no skin.
State dressedLegs();

/// The largest share that a trouser leg has, below the crotch, on the other leg's bones.
float wrongLegShare(const State& state);
/// The largest difference in a share across an edge of the mesh.
float largestStep(const State& state, const std::string& mesh);

}  // namespace sinew::testing
