#include "core/solve/fit/joints.h"

#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <random>
#include <ranges>

namespace sinew {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

/// For one joint: where each pose lies in the range of its swing's size, its swing's direction and its twist. Every
/// part of each range is taken once, and the order differs from joint to joint.
std::vector<glm::vec3> strata(uint32_t count, std::mt19937& random) {
    std::vector<glm::vec3> samples(count);
    for (uint32_t i = 0; i < count; ++i)
        samples[i] = {(float(i) + 0.5f) / float(count), glm::fract(0.618034f * float(i)),
                      glm::fract(0.754878f * float(i) + 0.5f)};
    // std::shuffle differs among libraries.
    for (uint32_t i = count; i > 1; --i) {
        std::swap(samples[i - 1], samples[random() % i]);
        if (random() % 2 == 0) samples[i - 1].y += 1;
    }
    return samples;
}

glm::vec3 swingOf(glm::vec3 along, glm::vec3 sample) {
    return glm::angleAxis(kPi * sample.y, along) * perpendicularTo(along) * sample.x;
}

}  // namespace

Joints::Joints(const SkinView& skin) : skin_(skin) {
    const Skeleton& skeleton = skin.skeleton;
    const std::vector<BoneKind> kinds = kindsOfBones(skeleton);
    for (BoneId bone = 0; bone < kinds.size(); ++bone)
        shapes_.push_back({kinds[bone], skeleton.bindHead(bone), skeleton.bindTail(bone) - skeleton.bindHead(bone), 0,
                           skeleton.bones[bone].parent});
    measure();
    findLeaders();
}

void Joints::measure() {
    std::vector<std::vector<float>> radii(shapes_.size());
    for (VertexId vertex = 0; vertex < skin_.weights.size(); vertex += 1 + VertexId(skin_.weights.size() / 50000)) {
        if (skin_.weights[vertex].empty()) continue;
        const BoneId bone = std::ranges::max(skin_.weights[vertex], {}, &Influence::weight).bone;
        radii[bone].push_back(glm::length(
            glm::cross(skin_.rig.bindPositions[vertex] - shapes_[bone].joint, unitOr(shapes_[bone].axis, {0, 1, 0}))));
    }
    for (const auto& [shape, own] : std::views::zip(shapes_, radii)) {
        std::ranges::sort(own);
        if (!own.empty()) shape.girth = std::max(own[own.size() / 2], 1e-3f * skin_.rig.bindBounds.diagonal());
    }
}

bool Joints::follows(BoneId bone, BoneId leader) const {
    while (bone != kNone && bone != leader) bone = shapes_[bone].leader;
    return bone == leader;
}

void Joints::findLeaders() {
    // For each two bones, the sum of the places where they share skin, and how much that is.
    std::map<std::pair<BoneId, BoneId>, glm::vec4> shared;
    for (VertexId point = 0; point < skin_.weights.size(); point += 1 + VertexId(skin_.weights.size() / 20000)) {
        if (skin_.weights[point].empty()) continue;
        const BoneId own = std::ranges::max(skin_.weights[point], {}, &Influence::weight).bone;
        for (const VertexId nearby : skin_.topology.neighbours[point]) {
            for (const auto& [bone, weight] : skin_.weights[nearby]) {
                if (bone != own && weight > 0.1f)
                    shared.try_emplace(std::minmax(own, bone), 0).first->second +=
                        glm::vec4(skin_.rig.bindPositions[point], 1) * weight;
            }
        }
    }
    for (BoneId bone = 0; bone < shapes_.size(); ++bone) {
        const Shape& shape = shapes_[bone];
        if (shape.girth == 0 || (!isOfTheBody(shape.kind) && shape.kind != BoneKind::Helper)) continue;
        std::pair<float, BoneId> best(0, kNone);
        bool attached = false;
        for (const auto& [pair, sum] : shared) {
            if (pair.first != bone && pair.second != bone) continue;
            const BoneId other = pair.first == bone ? pair.second : pair.first;
            attached = attached || follows(bone, other) ||
                       (shapes_[other].kind == BoneKind::Twist && follows(bone, shapes_[other].leader));
            const glm::vec3 border = glm::vec3(sum) / sum.w;
            const bool startsThere =
                glm::distance(border, shape.joint) < 0.5f * glm::distance(border, shapes_[other].joint);
            if (startsThere && !follows(other, bone)) best = std::max(best, {sum.w, other});
        }
        if (!attached && best.second != kNone) shapes_[bone].leader = best.second;
    }
}

Pose Joints::poseOf(std::span<const glm::vec3> turns) const {
    const Skeleton& skeleton = skin_.skeleton;
    const auto turnOf = [&](BoneId bone) {
        const Transform turn{.rotation = rotationFromVector(turns[bone])};
        return Transform{shapes_[bone].joint}.matrix() * turn.matrix() * Transform{-shapes_[bone].joint}.matrix();
    };
    const auto motionOf = [&](BoneId bone) {
        glm::mat4 motion(1);
        for (; bone != kNone; bone = shapes_[bone].leader) motion = turnOf(bone) * motion;
        return motion;
    };
    Pose pose{.base = {PoseBase::Kind::Bind}};
    for (BoneId bone = 0; bone < shapes_.size(); ++bone) {
        const BoneId parent = skeleton.bones[bone].parent;
        const bool isLed = shapes_[bone].leader != parent;
        if (!isLed && turns[bone] == glm::vec3(0)) continue;
        const glm::mat4& bind = skeleton.bindWorld(bone);
        const Transform offset =
            Transform::of(inverseOrIdentity(bind) *
                          (isLed ? inverseOrIdentity(motionOf(parent)) * motionOf(bone) : turnOf(bone)) * bind);
        pose.setOffset(skeleton.bones[bone].node, {isLed ? offset.translation : glm::vec3(0), offset.rotation});
    }
    return pose;
}

std::vector<Pose> Joints::anyBends(uint32_t pairs) const {
    std::mt19937 random(1);
    std::vector turns(2 * size_t(pairs), std::vector(shapes_.size(), glm::vec3(0)));
    for (BoneId bone = 0; bone < shapes_.size(); ++bone) {
        const Shape& shape = shapes_[bone];
        if (shape.leader == kNone || isOfTheFace(shape.kind) || skin_.skeleton.bones[bone].isStill) continue;
        const glm::vec3 along = unitOr(shape.axis, {0, 1, 0});
        const float most = std::clamp(shape.slenderness() / 4, 0.25f, 1.0f) * kPi / 2;
        for (const auto& [pair, sample] : std::views::enumerate(strata(pairs, random))) {
            const bool twists = shape.kind == BoneKind::Twist;
            const glm::vec3 turn = swingOf(along, sample) * (twists ? 0.25f * most : most) +
                                   along * (2 * sample.z - 1) * (twists ? kPi / 4 : most / 3);
            turns[2 * pair][bone] = turn;
            turns[2 * pair + 1][bone] = -turn;
        }
    }
    return {std::from_range, turns | std::views::transform([&](const auto& ofPose) { return poseOf(ofPose); })};
}

glm::vec3 Joints::flexOf(BoneId bone) const {
    const Shape& shape = shapes_[bone];
    const std::optional<Plane>& plane = skin_.assembly.mirror().planeOf(skin_.skeleton, bone);
    if (!plane || shape.kind != BoneKind::Limb) return glm::vec3(0);
    const std::string& name = skin_.skeleton.bones[bone].name;
    const glm::vec3 up(0, 1, 0);
    const glm::vec3 forward = glm::cross(plane->normal, up);
    const auto isKnee = [](const std::string& of) {
        return hasWord(of, "calf|shin|knee|lo(wer)? ?leg|(left|right) leg");
    };
    const auto isElbow = [](const std::string& of) { return hasWord(of, "fore ?arm|elbow|lo(wer)? ?arm"); };
    // Some limbs are two bones of one name.
    const std::string& above = skin_.skeleton.bones[shape.leader].name;
    if (isKnee(name)) return isKnee(above) ? glm::vec3(0) : -forward;
    if (isElbow(name)) return isElbow(above) ? glm::vec3(0) : forward;
    if (hasWord(name, "index|middle|ring|pinky|little"))
        return -up - 0.5f * std::copysign(1.0f, plane->heightOf(shape.joint)) * plane->normal;
    return glm::vec3(0);
}

std::vector<Pose> Joints::plausibleBends(uint32_t pairs) const {
    std::mt19937 random(2);
    std::vector turns(2 * size_t(pairs), std::vector(shapes_.size(), glm::vec3(0)));
    for (BoneId bone = 0; bone < shapes_.size(); ++bone) {
        const Shape& shape = shapes_[bone];
        if (shape.leader == kNone || skin_.skeleton.bones[bone].isStill) continue;
        const glm::vec3 along = unitOr(shape.axis, {0, 1, 0});
        const glm::vec3 hinge = unitOr(glm::cross(along, flexOf(bone)), {});
        // A face has joints that slide by millimetres, and a helper may never turn at all.
        const float degrees = shape.kind >= BoneKind::Helper ? 5
                              : shape.kind == BoneKind::Limb ? std::clamp(12 * shape.slenderness(), 20.0f, 50.0f)
                                                             : 22;
        for (auto [pair, sample] : std::views::enumerate(strata(pairs, random))) {
            sample.x = 0.6f + 0.4f * sample.x;
            glm::vec3 turn = glm::radians(degrees) * (swingOf(along, sample) + along * (sample.z - 0.5f));
            if (shape.kind == BoneKind::Twist) turn = along * sample.x * glm::radians(35.0f);
            const bool isHinged = hinge != glm::vec3(0);
            const size_t flexed = random() % 2;
            turns[2 * pair + flexed][bone] =
                isHinged ? hinge * sample.x * glm::radians(shape.slenderness() > 3 ? 90.0f : 60.0f) : turn;
            turns[2 * pair + 1 - flexed][bone] = isHinged ? hinge * sample.x * glm::radians(20.0f) : -turn;
        }
    }
    return {std::from_range, turns | std::views::transform([&](const auto& ofPose) { return poseOf(ofPose); })};
}

}  // namespace sinew
