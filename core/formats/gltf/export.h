#pragma once

#include "core/formats/source.h"

namespace sinew::gltf {

/// A new GLB with the meshes, skins, morph targets, clips and basic materials of any open rig. This is a
/// conversion: it keeps nothing else, and its notes say what could not be carried over.
Patched exportGlb(const State& state);

}  // namespace sinew::gltf
