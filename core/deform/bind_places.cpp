#include "core/deform/bind_places.h"

namespace sinew {

void placeAsModelled(Rig& rig, const Skeleton& skeleton, MeshId mesh) {
    const glm::mat4 toWorld = skeleton.meshBind(mesh);
    const Range range = rig.surface.meshes[mesh].vertices;
    for (VertexId vertex = range.begin; vertex < range.end; ++vertex)
        rig.bindPositions[vertex] = transformPoint(toWorld, rig.surface.positions[vertex]);
}

std::shared_ptr<const Rig> movedBy(const SkinView& skin, std::span<const MeshId> meshes,
                                   std::span<const glm::mat4> motions) {
    auto moved = std::make_shared<Rig>(skin.rig);
    for (const MeshId mesh : meshes) {
        const Range range = skin.surface().meshes[mesh].vertices;
        for (VertexId vertex = range.begin; vertex < range.end; ++vertex) {
            glm::vec4 sum(0);
            for (const auto& [bone, weight] : skin.weights[vertex]) {
                if (skin.rules.bones[bone].deforms)
                    sum += weight * (motions[bone] * glm::vec4(skin.rig.bindPositions[vertex], 1));
            }
            if (sum.w > 0) moved->bindPositions[vertex] = glm::vec3(sum) / sum.w;
        }
    }
    moved->measure();
    return moved;
}

std::vector<glm::mat4> fitOf(const Rig& rig, const Skeleton& skeleton, MeshId mesh) {
    return skeleton.fitOf(mesh, 1e-3f * rig.bindBounds.diagonal(), rig.meshBounds[mesh]);
}

bool placeAsSkinned(Rig& rig, const Skeleton& skeleton, const Weights& weights, MeshId mesh) {
    if (fitOf(rig, skeleton, mesh).empty()) return false;
    std::vector<glm::mat4> matrices;
    for (BoneId bone = 0; bone < skeleton.bones.size(); ++bone)
        matrices.push_back(skeleton.meshBindBy(skeleton.skins[skeleton.instances[mesh].skin], bone));
    const Range range = rig.surface.meshes[mesh].vertices;
    std::vector<glm::vec3> places(std::from_range, rig.bindPositionsOf(mesh));
    float furthest = 0;
    for (VertexId vertex = range.begin; vertex < range.end; ++vertex) {
        glm::vec4 sum(0);
        for (const auto& [bone, weight] : weights[vertex])
            sum += weight * (matrices[bone] * glm::vec4(rig.surface.positions[vertex], 1));
        if (!(sum.w > 0 && std::isfinite(sum.x + sum.y + sum.z))) continue;
        places[vertex - range.begin] = glm::vec3(sum) / sum.w;
        furthest = std::max(furthest, glm::distance(places[vertex - range.begin], rig.bindPositions[vertex]));
    }
    // Exporters leave small differences, and large ones on joints that carry nothing.
    if (furthest < 5e-3f * rig.bindBounds.diagonal()) return false;
    std::ranges::copy(places, rig.bindPositions.begin() + range.begin);
    return true;
}

}  // namespace sinew
