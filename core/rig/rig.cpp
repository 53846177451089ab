#include "core/rig/rig.h"

#include <ranges>

namespace sinew {

uint32_t Rig::bodyTriangles() const { return surface.trianglesOf(bodyMeshes - 1).end; }

const TriangleTree& Rig::bindTree() const {
    return bindTree_.get([&] {
        std::vector<uint32_t> used;
        for (MeshId mesh = 0; mesh < bodyMeshes; ++mesh) {
            const Range triangles = surface.trianglesOf(mesh);
            if (roles[mesh] == MeshRole::Part) used.append_range(std::views::iota(triangles.begin, triangles.end));
        }
        return TriangleTree(bindPositions, surface.triangles, std::move(used));
    });
}

const std::vector<glm::vec3>& Rig::bindNormals() const {
    return bindNormals_.get([&] {
        std::vector<glm::vec3> sums(surface.vertexCount(), glm::vec3(0));
        for (const auto& [a, b, c] : surface.triangles) {
            const glm::vec3 normal =
                glm::cross(bindPositions[b] - bindPositions[a], bindPositions[c] - bindPositions[a]);
            for (const VertexId vertex : {a, b, c}) sums[vertex] += normal;
        }
        for (glm::vec3& sum : sums) sum = unitOr(sum, glm::vec3(0));
        return sums;
    });
}

const Mirror& Rig::mirror(int axis) const {
    return mirrors_[axis].get([&] { return Mirror(*this, axis); });
}

}  // namespace sinew
