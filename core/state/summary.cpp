#include "core/state/summary.h"

#include <ranges>

#include "core/base/phrase.h"
#include "core/base/text.h"

namespace sinew {

BoneId trunkBone(const State& state) {
    const Rig& rig = *state.rig;
    const std::vector<Bone>& bones = state.skeleton->bones;
    // By area, or a dense face would outweigh the body. xyz is the sum of positions and w the area.
    std::vector<glm::dvec4> moments(bones.size(), glm::dvec4(0));
    glm::dvec4 whole(0);
    const uint32_t triangles = rig.bodyTriangles();
    for (uint32_t triangle = 0; triangle < triangles; triangle += 1 + triangles / 20000) {
        const auto [a, b, c] = rig.surface.triangles[triangle];
        const glm::vec3 at = rig.bindPositions[a];
        const float area = glm::length(glm::cross(rig.bindPositions[b] - at, rig.bindPositions[c] - at));
        for (const auto& [bone, weight] : state.weights[a]) {
            if (!state.rules.bones[bone].deforms) continue;
            moments[bone] += glm::dvec4(at, 1) * double(area * weight);
            whole += glm::dvec4(at, 1) * double(area * weight);
        }
    }
    std::vector<double> carried(bones.size());
    BoneId best = bones.empty() ? kNone : BoneId(0);
    std::tuple bestRank(true, true, double(kInfinity));
    for (auto bone = BoneId(bones.size()); bone-- > 0;) {
        carried[bone] += moments[bone].w;
        if (bones[bone].parent != kNone) carried[bones[bone].parent] += carried[bone];
        if (!(moments[bone].w > 0)) continue;
        const std::tuple rank(state.rules.bones[bone].locked, carried[bone] < 0.3 * whole.w,
                              glm::distance(moments[bone] / moments[bone].w, whole / whole.w));
        if (rank > bestRank) continue;
        bestRank = rank;
        best = bone;
    }
    return best;
}

BoneId strongestBone(const State& state, InstanceId instance, VertexId vertex) {
    const Row shares = state.rules.sharesOf(state.weights[vertex]);
    if (shares.empty() || !state.skeleton->instances[instance].skinned()) return kNone;
    return state.skeleton->movingBone(instance, std::ranges::max(shares, {}, &Influence::weight).bone);
}

uint32_t mostInfluences(const State& state, Range vertices) {
    uint32_t most = 0;
    for (VertexId vertex = vertices.begin; vertex < vertices.end; ++vertex) {
        most = std::max(most, state.rules.deformingCount(state.weights[vertex]));
    }
    return most;
}

std::vector<std::string> notesOnSharedWeights(const State& before, const State& after) {
    const std::vector<Instance>& instances = after.skeleton->instances;
    std::map<MeshId, std::vector<std::string>> sharers;
    for (const Instance& instance : std::span(instances).subspan(after.surface().meshes.size()))
        sharers[instance.mesh].push_back(instance.name);
    std::vector<std::string> notes;
    for (const auto& [mesh, names] : sharers) {
        const Range range = after.surface().meshes[mesh].vertices;
        const auto isChanged = [&](VertexId vertex) {
            return !std::ranges::equal(before.weights[vertex], after.weights[vertex]);
        };
        if (before.weights != after.weights && std::ranges::any_of(std::views::iota(range.begin, range.end), isChanged))
            notes.push_back(phrase("%1 is an instanced mesh, and shares these weights with %2.",
                                   inQuotes(instances[mesh].name), someNames(names)));
    }
    return notes;
}

std::vector<bool> idleBones(const Skeleton& skeleton, std::span<const uint32_t> usage) {
    std::vector<bool> moves(skeleton.nodes.size());
    for (InstanceId instance = 0; instance < skeleton.instances.size(); ++instance) {
        const Instance& placed = skeleton.instances[instance];
        if (!placed.skinned()) moves[placed.node] = true;
        for (BoneId bone = 0; placed.skinned() && bone < usage.size(); ++bone) {
            if (usage[bone] > 0) moves[skeleton.skins[placed.skin].joints[bone].node] = true;
        }
    }
    for (auto node = NodeId(moves.size()); node-- > 0;) {
        if (moves[node] && skeleton.nodes[node].parent != kNone) moves[skeleton.nodes[node].parent] = true;
    }
    // Before a character is skinned, any bone may be meant.
    const bool isSkinned = std::ranges::count_if(usage, [](uint32_t vertices) { return vertices > 0; }) > 1;
    std::vector<bool> idle;
    idle.reserve(skeleton.bones.size());
    for (const Bone& bone : skeleton.bones) idle.push_back(isSkinned && !moves[bone.node] && !bone.isStill);
    return idle;
}

std::string vertexLabel(const State& state, VertexId vertex) {
    const Surface& surface = state.surface();
    return state.skeleton->instances[surface.meshOf(vertex)].name + " " + std::to_string(surface.fileIndex[vertex]);
}

}  // namespace sinew
