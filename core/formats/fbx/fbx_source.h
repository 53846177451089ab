#pragma once

#include "core/formats/fbx/objects.h"
#include "core/formats/scene.h"
#include "core/formats/source.h"

namespace sinew::fbx {

/// Where one of the scene's meshes is in the file.
struct MeshObjects {
    const Object* geometry;
    const Object* model;  ///< The first that shows it.
    std::vector<const Object*> skins;
};

class FbxSource final : public Source {
public:
    /// Fills `scene`. Throws Error.
    FbxSource(std::string bytes, const Path& path, Scene& scene);

    std::string format() const override;
    bool fits(const std::string& extension) const override { return extension == ".fbx"; }
    std::string_view bytes() const override { return bytes_; }
    Patched patch(const Changes& changes, const Path& target) const override;

private:
    friend class Reader;
    friend class Patcher;

    std::string bytes_;
    Path folder_;
    Tree tree_;
    Objects objects_;
    std::vector<const Object*> models_;  // By node.
    std::vector<MeshObjects> meshes_;
};

}  // namespace sinew::fbx
