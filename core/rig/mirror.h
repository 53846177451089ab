#pragma once

#include "core/base/lazy.h"
#include "core/base/pages.h"
#include "core/rig/place_table.h"
#include "core/rig/surface.h"

namespace sinew {

class Rig;

/// Where each vertex's mirror image lies on the body in the bind pose. Images are found a page at a time, when
/// first asked for, by any thread.
class Mirror {
public:
    /// `rig` must outlive it.
    Mirror(const Rig& rig, int along);

    /// A blend of up to three vertices.
    struct Image {
        Triangle corners{kNone, kNone, kNone};
        glm::vec3 barycentric{0};

        bool found() const { return corners[0] != kNone; }
    };

    /// Not found for a prop, or where no surface is near the image.
    const Image& imageOf(VertexId vertex) const {
        return pages_[vertex / kPageSize].get([&] { return findPage(vertex / kPageSize); })[vertex % kPageSize];
    }
    void findAll() const;

    glm::vec3 reflect(glm::vec3 point) const {
        point[axis] = 2 * plane - point[axis];
        return point;
    }

    int axis;
    float plane = 0;  ///< Its coordinate on the axis.

private:
    void findPlane();
    std::vector<Image> findPage(uint32_t page) const;
    Image exact(VertexId vertex) const;
    Image closest(VertexId vertex) const;
    glm::vec3 reflectedNormal(VertexId vertex) const;

    const Rig* rig_;
    std::span<const glm::vec3> body_;
    PlaceTable places_;
    std::vector<VertexId> nextHere_;
    float reach_;
    std::vector<Lazy<std::vector<Image>>> pages_;
};

}  // namespace sinew
