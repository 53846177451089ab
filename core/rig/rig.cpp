#include "core/rig/rig.h"

#include "core/base/parallel.h"

namespace sinew {
namespace {

/// The plane about which the surface is most nearly symmetric: a character need not stand at the origin.
float findMirrorPlane(const Rig& rig, int axis) {
    const auto positions = std::span(rig.bindPositions).first(rig.bodyVertices());
    Box box;
    for (const glm::vec3& position : positions) box.add(position);
    const float reach = 0.05f * box.diagonal();
    const auto mismatch = [&](float plane) {
        const Rig::Mirror mirror{axis, plane, {}};
        float sum = 0;
        for (size_t vertex = 0; vertex < positions.size(); vertex += 1 + positions.size() / 500) {
            sum += std::min(rig.bindTree().closest(mirror.reflect(positions[vertex]), {}, reach).distance, reach);
        }
        return sum;
    };
    const float middle = box.centre()[axis];
    // The origin is what modellers mirror about, so the middle has to do clearly better.
    return mismatch(middle) < 0.7f * mismatch(0) ? middle : 0;
}

}  // namespace

uint32_t Rig::bodyTriangles() const {
    const uint32_t patches = surface.meshes[bodyMeshes - 1].patches.end;
    return patches == 0 ? 0 : surface.patches[patches - 1].triangles.end;
}

const TriangleTree& Rig::bindTree() const {
    return bindTree_.get([&] {
        std::vector<uint32_t> used(bodyTriangles());
        std::iota(used.begin(), used.end(), 0);
        return TriangleTree(bindPositions, surface.triangles, std::move(used));
    });
}

const std::vector<glm::vec3>& Rig::bindNormals() const {
    return bindNormals_.get([&] {
        std::vector<glm::vec3> sums(surface.vertexCount(), glm::vec3(0));
        for (const auto& [a, b, c] : surface.triangles) {
            const glm::vec3 normal = glm::cross(bindPositions[b] - bindPositions[a], bindPositions[c] - bindPositions[a]);
            for (const VertexId vertex : {a, b, c}) sums[vertex] += normal;
        }
        for (glm::vec3& sum : sums) sum = unitOr(sum, glm::vec3(0));
        return sums;
    });
}

const Rig::Mirror& Rig::mirror(int axis) const {
    return mirrors_[axis].get([&] {
        Mirror result{axis, findMirrorPlane(*this, axis), std::vector<SurfacePoint>(surface.vertexCount())};
        const TriangleTree& tree = bindTree();
        const std::vector<glm::vec3>& normals = bindNormals();
        const float reach = 0.05f * bindBounds.diagonal();
        parallelFor(bodyVertices(), 256, [&](size_t vertex) {
            glm::vec3 normal = normals[vertex];
            normal[axis] = -normal[axis];
            result.images[vertex] = tree.closest(result.reflect(bindPositions[vertex]), normal, reach);
        });
        return result;
    });
}

}  // namespace sinew
