#include "core/rig/rig.h"

#include <ranges>

namespace sinew {

uint32_t Rig::bodyTriangles() const { return surface.trianglesOf(bodyMeshes - 1).end; }

void Rig::measure() {
    meshBounds.clear();
    bindBounds = {};
    for (MeshId mesh = 0; mesh < surface.meshes.size(); ++mesh) {
        meshBounds.push_back(boundsOf(bindPositionsOf(mesh)));
        if (mesh < roles.size() && roles[mesh] == MeshRole::Part) bindBounds.add(meshBounds.back());
    }
}

TriangleTree Rig::treeOfMeshes(std::span<const MeshId> meshes) const {
    std::vector<uint32_t> used;
    for (const MeshId mesh : meshes) {
        const Range triangles = surface.trianglesOf(mesh);
        used.append_range(std::views::iota(triangles.begin, triangles.end));
    }
    return treeOfTriangles(std::move(used));
}

TriangleTree Rig::treeOfTriangles(std::vector<uint32_t> triangles) const {
    std::vector<bool> turned(std::ranges::contains(reflected, true) ? triangles.size() : 0);
    for (size_t i = 0; i < turned.size(); ++i)
        turned[i] = reflected[surface.meshOf(surface.triangles[triangles[i]][0])];
    return {bindPositions, surface.triangles, std::move(triangles), std::move(turned)};
}

const std::vector<glm::vec3>& Rig::bindNormals() const {
    return bindNormals_.get([&] {
        std::vector<glm::vec3> sums(surface.vertexCount(), glm::vec3(0));
        for (const auto& [a, b, c] : surface.triangles) {
            const glm::vec3 normal =
                glm::cross(bindPositions[b] - bindPositions[a], bindPositions[c] - bindPositions[a]);
            for (const VertexId vertex : {a, b, c}) sums[vertex] += normal;
        }
        for (MeshId mesh = 0; mesh < surface.meshes.size(); ++mesh) {
            const Range range = surface.meshes[mesh].vertices;
            for (glm::vec3& sum : std::span(sums).subspan(range.begin, range.size()))
                sum = unitOr(reflected[mesh] ? -sum : sum, glm::vec3(0));
        }
        return sums;
    });
}

}  // namespace sinew
