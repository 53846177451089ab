#pragma once

#include "core/import/model.h"
#include "core/rig/graft.h"

namespace sinew {

/// Where one file's meshes and bones are in a scene of several, by its own numbers.
struct PlaceInScene {
    std::vector<MeshId> meshes;
    std::vector<BoneLink> bones;
    /// It has the skeleton that poses all, and the clips. Its nodes have the same numbers in the scene.
    bool isHost = false;
};

struct JoinedModels {
    State state;  ///< With the weights that the files hold, and no topology yet.
    std::vector<PlaceInScene> places;
    std::vector<std::string> notes;
};

/// One rig of several files. Their bones become those of the same name in the largest skeleton, and any others hang
/// on it. Throws Error.
JoinedModels joinModels(std::span<const Model* const> models);

}  // namespace sinew
