#pragma once

#include "core/base/pages.h"
#include "core/rig/place_table.h"
#include "core/rig/shells.h"
#include "core/rig/topology.h"

namespace sinew {

struct Skeleton;

enum class MirrorAxis : uint8_t {
    Own,  ///< Each character's own plane, with its normal to the character's left.
    X,
    Y,
    Z,
};

/// Where each vertex's mirror image lies in the bind pose, among the meshes that are worn with its own. Images are
/// found a page at a time, when first asked for, by any thread.
class Mirror {
public:
    /// `assembly` must outlive it.
    Mirror(const Assembly& assembly, MirrorAxis axis);

    /// By character. One that is not symmetric has no plane of its own.
    const std::vector<std::optional<Plane>>& planes() const { return planes_; }
    const std::optional<Plane>& planeAt(VertexId vertex) const;
    const std::optional<Plane>& planeOf(const Skeleton& skeleton, BoneId bone) const;
    float sizeOf(CharacterId character) const { return sizes_[character]; }

    /// A blend of up to three vertices.
    struct Image {
        Triangle corners{kNone, kNone, kNone};
        glm::vec3 barycentric{0};

        bool found() const { return corners[0] != kNone; }
    };

    /// Not found for a prop, or where nothing like the vertex's surface is near the image.
    const Image& imageOf(VertexId vertex) const {
        return pages_[vertex / kPageSize].get([&] { return findPage(vertex / kPageSize); })[vertex % kPageSize];
    }
    void findAll() const;

    /// 1 on the side that the plane's normal points to, and -1 on the other. 0 on the centre line, or with no plane.
    int sideOf(VertexId vertex, const Topology& topology) const;

private:
    std::vector<Image> findPage(uint32_t page) const;
    VertexId twinAt(VertexId place, VertexId vertex, MeshId mesh, const Plane& plane) const;
    Image closest(VertexId vertex, MeshId mesh, const Plane& plane) const;
    /// Which way a vertex's triangles lie from it: nowhere in the middle of a surface, and inward at its border.
    /// Zero where it has its place to itself.
    const std::vector<glm::vec3>& leanings() const;

    const Assembly* assembly_;
    PlaceTable places_;
    std::vector<VertexId> nextHere_;
    std::vector<std::optional<Plane>> planes_;
    std::vector<float> sizes_;
    std::vector<Lazy<std::vector<Image>>> pages_;
    std::unique_ptr<Lazy<Shells>> shells_ = std::make_unique<Lazy<Shells>>();
    std::unique_ptr<Lazy<std::vector<glm::vec3>>> leanings_ = std::make_unique<Lazy<std::vector<glm::vec3>>>();
};

/// Throws Error if no character has a plane.
void requireAPlane(const Mirror& mirror);

}  // namespace sinew
