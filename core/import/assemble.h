#pragma once

#include "core/formats/scene.h"
#include "core/state/state.h"

namespace sinew {

struct Assembled {
    State state;  ///< Without its topology.
    /// For each of the rig's meshes, its place in the scene. Nodes and skins keep their numbers.
    std::vector<uint32_t> sceneMeshes;
    std::vector<std::string> notes;
};

/// Checks a scene, repairs its weights, and builds the rig. Throws Error.
Assembled assemble(Scene scene);

}  // namespace sinew
