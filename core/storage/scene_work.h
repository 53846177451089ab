#pragma once

#include "core/import/joined_models.h"

namespace sinew {

/// Adds all that was done on a file to the scene that it is part of. The caller then rebuilds the topology.
/// Throws Error if the two disagree on which bones deform.
void addToScene(const State& file, const PlaceInScene& place, State& scene);

/// The file, as it was `opened`, with its share of the scene's work. The host keeps the options and the saved poses.
State takeFromScene(const State& scene, const PlaceInScene& place, const State& opened);

}  // namespace sinew
