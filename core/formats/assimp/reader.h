#pragma once

#include "core/base/files.h"
#include "core/formats/scene.h"

namespace sinew {

/// Has Assimp read polygons, normals, UVs and materials into `scene`, whose meshes have their positions.
///
/// `copy` is an FBX made for the purpose. It has one node for each mesh, named with the mesh's
/// number, and the x of each vertex is that vertex's number. So nothing depends on how a version of
/// Assimp splits, orders or drops vertices.
void readSurfaces(std::string_view copy, const Path& folder, Scene& scene);

/// Everything, from any other format that Assimp reads. Throws Error.
Scene readWithAssimp(const Path& path);

}  // namespace sinew
