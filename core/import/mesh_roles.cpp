#include "core/import/mesh_roles.h"

#include "core/rig/surface_samples.h"

namespace sinew {
namespace {

using Points = std::vector<glm::vec3>;

// Distances from the figure, as parts of its size.
constexpr float kTouching = 0.03f;
constexpr float kLyingOn = 0.1f;
constexpr float kLyingAround = 0.25f;

/// The nodes that some clip moves against the skeleton.
std::vector<bool> animatedNodes(const Skeleton& skeleton, size_t morphs, std::span<const Clip> clips) {
    constexpr int kMoments = 11;
    const std::vector<Transform> saved = savedLocals(skeleton);
    std::vector<bool> moves(saved.size());
    for (const Clip& clip : clips) {
        for (int moment = 0; moment <= kMoments; ++moment) {
            std::vector<Transform> locals = saved;
            std::vector<float> ignored(morphs);
            clip.motion(glm::mix(clip.startSeconds, clip.endSeconds, double(moment) / kMoments), locals, ignored);
            for (NodeId node = 0; node < saved.size(); ++node) {
                const auto& [a, b] = std::tie(saved[node], locals[node]);
                moves[node] = moves[node] ||
                              glm::distance(a.translation, b.translation) > 1e-4f * (1 + glm::length(a.translation)) ||
                              std::abs(glm::dot(a.rotation, b.rotation)) < 1 - 1e-6f ||
                              glm::distance(a.scale, b.scale) > 1e-4f * glm::length(a.scale);
            }
        }
    }
    for (const Bone& bone : skeleton.bones) {
        for (NodeId node = bone.node; node != kNone; node = skeleton.nodes[node].parent) moves[node] = false;
    }
    for (NodeId node = 0; node < moves.size(); ++node) {
        if (skeleton.nodes[node].parent != kNone && moves[skeleton.nodes[node].parent]) moves[node] = true;
    }
    return moves;
}

Points alongLimbs(const Skeleton& skeleton) {
    Points points;
    for (BoneId bone = 0; bone < skeleton.bones.size(); bone = bone + 1 + skeleton.bones.size() / 500) {
        const BoneId parent = skeleton.bones[bone].parent;
        for (const float along : {0.0f, 0.33f, 0.67f})
            points.push_back(
                glm::mix(skeleton.bindHead(bone), skeleton.bindHead(parent == kNone ? bone : parent), along));
    }
    return points;
}

/// From each of `from` to the nearest of `to`, the least first.
std::vector<float> sortedGaps(const Points& from, const Points& to) {
    std::vector<float> gaps;
    for (const glm::vec3& point : from) {
        float least = kInfinity;
        for (const glm::vec3& other : to) least = std::min(least, glm::dot(point - other, point - other));
        gaps.push_back(std::sqrt(least));
    }
    std::ranges::sort(gaps);
    return gaps;
}

class Figure {
public:
    Figure(const Rig& rig, const Points& limbs, std::span<const MeshRole> roles) : limbs_(limbs) {
        std::vector<MeshId> parts;
        for (MeshId mesh = 0; mesh < roles.size(); ++mesh) {
            if (roles[mesh] == MeshRole::Part) parts.push_back(mesh);
        }
        points_ = positionsOf(sampleSurface(rig, parts, 4000));
        points_.append_range(limbs);
        bounds_ = boundsOf(points_);
    }

    bool wears(const Points& samples) const {
        const float size = bounds_.diagonal();
        const Box box = boundsOf(samples);
        if (samples.empty() || bounds_.distanceTo(box.centre()) > size) return false;
        const std::vector<float> gaps = sortedGaps(samples, points_);
        const float median = gaps[gaps.size() / 2] / size;
        const bool underfoot = box.high.y < bounds_.low.y + 0.02f * size;
        if (underfoot) return median <= kTouching;
        const bool holdsLimb = std::ranges::any_of(limbs_, [&](glm::vec3 point) { return box.distanceTo(point) == 0; });
        return (holdsLimb && median <= kLyingAround) || (gaps.front() <= kTouching * size && median <= kLyingOn);
    }

private:
    const Points& limbs_;
    Points points_;
    Box bounds_;
};

}  // namespace

std::vector<MeshRole> findMeshRoles(const Rig& rig, const Skeleton& skeleton, std::span<const Clip> clips) {
    // With no skeleton, the file is a garment that waits for one.
    std::vector<MeshRole> roles(rig.surface.meshes.size(), skeleton.bones.empty() ? MeshRole::Part : MeshRole::OnBone);
    if (skeleton.bones.empty()) return roles;
    std::vector<MeshId> undecided;
    for (MeshId mesh = 0; mesh < rig.bodyMeshes; ++mesh) {
        roles[mesh] = skeleton.instances[mesh].skinned() ? MeshRole::Part : MeshRole::Scenery;
        if (roles[mesh] == MeshRole::Scenery) undecided.push_back(mesh);
    }
    if (undecided.empty()) return roles;

    const std::vector<bool> animated = animatedNodes(skeleton, rig.surface.morphs.size(), clips);
    std::vector<Points> samples(roles.size());
    for (const MeshId mesh : undecided) {
        if (animated[skeleton.instances[mesh].node]) roles[mesh] = MeshRole::Animated;
        samples[mesh] = positionsOf(sampleSurface(rig, {&mesh, 1}, 200));
    }
    const Points limbs = alongLimbs(skeleton);
    if (!std::ranges::contains(roles, MeshRole::Part)) {
        // The body is the mesh that keeps closest to the bones.
        roles[std::ranges::min(undecided, {}, [&](MeshId mesh) {
            return std::pair(roles[mesh] == MeshRole::Animated, sortedGaps(limbs, samples[mesh])[limbs.size() / 2]);
        })] = MeshRole::Part;
    }

    // Twice, as a hat lies on hair that lies on the head.
    for (int round = 0; round < 2; ++round) {
        const Figure figure(rig, limbs, roles);
        for (const MeshId mesh : undecided) {
            if (roles[mesh] == MeshRole::Scenery && figure.wears(samples[mesh])) roles[mesh] = MeshRole::Part;
        }
    }
    return roles;
}

}  // namespace sinew
