#pragma once

#include "core/formats/gltf/accessors.h"
#include "core/formats/gltf/builder.h"

namespace sinew::gltf {

/// Builds the GLB that readSurfaces() needs: plain floats, no skins, and vertices tagged with their numbers.
/// Assimp misreads integer attributes, and cannot decode all compression.
class AssimpCopy {
public:
    /// `file` must outlive it.
    explicit AssimpCopy(const Container& file);

    /// Primitives of one mesh come together; `firstVertex` counts within the mesh.
    void addPrimitive(uint32_t mesh, const Json& source, const Primitive& primitive, uint32_t firstVertex);
    /// Empty if no primitive had a triangle.
    std::string finish();

private:
    size_t materialFor(size_t index);
    std::optional<size_t> textureFor(const Json& reference);

    const Container& file_;
    Json json_;
    std::string buffer_;
    Builder builder_{json_, buffer_, 0};
    std::map<size_t, size_t> materials_;
    std::map<size_t, size_t> textures_;
    std::optional<uint32_t> lastMesh_;
};

}  // namespace sinew::gltf
