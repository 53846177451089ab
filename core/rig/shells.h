#pragma once

#include <optional>

#include "core/base/lazy.h"
#include "core/rig/triangle_tree.h"

namespace sinew {

class Assembly;

/// The connected pieces of the bind surface, each with the piece that is most like its mirror image. That keeps a
/// shirt's twin on the shirt, however near the jacket lies.
class Shells {
public:
    /// `assembly` must outlive it. `planes` has one for each character.
    Shells(const Assembly& assembly, std::span<const std::optional<Plane>> planes);

    /// Null where no piece is like the image of the one that the vertex is on. Any thread may ask.
    const TriangleTree* oppositeOf(VertexId vertex) const;

private:
    struct Shell {
        MeshId mesh = 0;
        glm::vec3 centre{0};
        float spread = 0;  ///< The root mean square distance from the centre.
        float width = 0;   ///< The square root of the area.
        uint32_t opposite = kNone;
    };

    void measure(uint32_t shell);
    void pairUp(std::span<const std::optional<Plane>> planes);

    const Assembly* assembly_;
    std::vector<uint32_t> shellOf_;
    Grouped<uint32_t> triangles_;
    std::vector<Shell> shells_;
    std::vector<Lazy<TriangleTree>> trees_;
};

}  // namespace sinew
