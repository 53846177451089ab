#pragma once

#include "core/formats/fbx/fbx_source.h"

namespace sinew::fbx {

/// The file cut down to surfaces and materials, tagged as readSurfaces() needs. Assimp never sees the
/// skins, which it misreads or aborts on.
std::string copyForAssimp(const Tree& tree, std::span<const MeshObjects> meshes, std::span<const SceneMesh> read);

}  // namespace sinew::fbx
