#pragma once

#include "core/rig/surface.h"

namespace sinew {

/// Cuts polygons, concave ones too, into triangles. Keeps its scratch space from one to the next.
class Triangulator {
public:
    /// Always two fewer triangles than corners, as positions in `polygon`. Valid until the next call.
    std::span<const Triangle> cut(std::span<const VertexId> polygon, std::span<const glm::vec3> positions);

private:
    std::vector<Triangle> triangles_;
    std::vector<uint32_t> remaining_;
};

}  // namespace sinew
