#include "core/solve/distortion.h"

#include <ranges>

#include "core/base/parallel.h"
#include "core/solve/pieces.h"

namespace sinew {
namespace {

glm::vec3 facingAt(const SkinView& skin, VertexId point, std::span<const glm::vec3> positions) {
    glm::vec3 sum(0);
    for (const uint32_t triangle : skin.topology.trianglesAt[point]) {
        const auto [a, b, c] = skin.topology.pointsOf(skin.surface().triangles[triangle]);
        sum += glm::cross(positions[b] - positions[a], positions[c] - positions[a]);
    }
    return unitOr(sum, {});
}

}  // namespace

std::vector<Distortion> distortionAt(const SkinView& skin, std::span<const VertexId> points,
                                     std::span<const TestPose> poses) {
    std::vector<bool> isNeeded(skin.weights.size());
    for (const VertexId point : points) {
        for (const uint32_t triangle : skin.topology.trianglesAt[point]) {
            for (const uint32_t corner : skin.topology.pointsOf(skin.surface().triangles[triangle]))
                isNeeded[corner] = true;
        }
    }
    std::vector<VertexId> needed;
    for (VertexId point = 0; point < isNeeded.size(); ++point) {
        if (isNeeded[point]) needed.push_back(point);
    }
    const std::vector<glm::vec3>& bind = skin.rig.bindPositions;
    const float shortest = 1e-4f * skin.rig.bindBounds.diagonal();
    std::vector<glm::vec3> atRest(points.size());
    parallelFor(points.size(), 1024, [&](size_t i) { atRest[i] = facingAt(skin, points[i], bind); });

    std::vector<Distortion> sums(points.size());
    std::vector<glm::vec3> posed(bind.size());
    for (const TestPose& pose : poses) {
        // From the bind shape, so that morph targets do not count.
        std::vector<glm::mat4> motions;
        for (const Bone& bone : skin.skeleton.bones)
            motions.push_back(pose.evaluated->nodeWorld(bone.node) *
                              inverseOrIdentity(skin.skeleton.nodes[bone.node].bindWorld));
        parallelFor(needed.size(), 1024, [&](size_t i) {
            glm::vec4 sum(0);
            for (const auto& [bone, weight] : skin.weights[needed[i]]) {
                if (skin.rules.bones[bone].deforms) sum += motions[bone] * glm::vec4(bind[needed[i]], 1) * weight;
            }
            posed[needed[i]] = sum.w > 0 ? glm::vec3(sum) / sum.w : bind[needed[i]];
        });
        parallelFor(points.size(), 1024, [&](size_t i) {
            const VertexId point = points[i];
            const glm::vec3 facing = facingAt(skin, point, posed);
            const float part = 1 / float(skin.topology.neighbours[point].size() * poses.size());
            for (const VertexId nearby : skin.topology.neighbours[point]) {
                const glm::vec3 was = bind[nearby] - bind[point];
                const glm::vec3 now = posed[nearby] - posed[point];
                const float rest = glm::length(was);
                const float length = glm::length(now);
                if (rest < shortest || length == 0) continue;
                const float stretch = std::min(length / rest - 1, 5.0f);
                const float crease = 2 * (glm::dot(facing, now) / length - glm::dot(atRest[i], was) / rest);
                sums[i].stretch += part * stretch * stretch;
                sums[i].crease += part * crease * crease;
            }
        });
    }
    for (Distortion& sum : sums) sum = {std::sqrt(sum.stretch), std::sqrt(sum.crease)};
    return sums;
}

Distortion overall(const SkinView& skin, std::span<const VertexId> points, std::span<const Distortion> distortions) {
    glm::dvec3 sums(0);
    for (const auto& [point, own] : std::views::zip(points, distortions))
        sums += double(areaAt(skin, point)) * glm::dvec3(own.stretch * own.stretch, own.crease * own.crease, 1);
    return sums.z > 0 ? Distortion{float(std::sqrt(sums.x / sums.z)), float(std::sqrt(sums.y / sums.z))} : Distortion{};
}

}  // namespace sinew
