#pragma once

#include "core/formats/gltf/accessors.h"
#include "core/formats/scene.h"
#include "core/formats/texture_file.h"

namespace sinew::gltf {

/// Reads triangles, normals, UVs and materials.
class SurfaceReader {
public:
    /// Both must outlive it. Each material is added when a triangle first uses it.
    SurfaceReader(const Container& file, std::vector<Material>& materials) : file_(file), materials_(materials) {}

    /// `firstVertex` is where the primitive's vertices start in `mesh`. Points and lines add nothing.
    void addPrimitive(const Json& source, const Primitive& primitive, uint32_t firstVertex, FileMesh& mesh);

private:
    uint32_t materialOf(const Json& primitive);
    void readTexture(const Json& reference, Material& material) const;

    const Container& file_;
    TextureFinder textures_{file_.folder};
    std::vector<Material>& materials_;
    std::map<size_t, uint32_t> numbers_;  // By the file's index.
};

}  // namespace sinew::gltf
