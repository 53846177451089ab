#include "core/solve/fit/pose_set.h"

#include <glm/gtc/quaternion.hpp>
#include <random>

#include "core/base/parallel.h"
#include "core/base/phrase.h"
#include "core/solve/fit/joints.h"

namespace sinew {
namespace {

constexpr float kBendDegrees = 35;

/// Frames that differ most from the bind pose and from each other, by their joints' rotations.
std::vector<PoseBase> clipExtremes(const State& state, size_t wanted) {
    constexpr size_t kSamplesPerPose = 16;
    const std::vector<Clip>& clips = *state.clips;
    std::vector<PoseBase> frames;
    const size_t perClip = clips.empty() ? 0 : std::max<size_t>(2, kSamplesPerPose * wanted / clips.size());
    for (uint32_t index = 0; index < clips.size() && wanted > 0; ++index) {
        const Clip& clip = clips[index];
        const double first = clip.startSeconds * clip.framesPerSecond;
        const double length = std::round((clip.endSeconds - clip.startSeconds) * clip.framesPerSecond);
        const auto count = size_t(std::min(double(perClip), length + 1));
        for (size_t i = 0; i < count && !clip.generated; ++i) {
            const double frame = first + std::floor((length + 1) * (double(i) + 0.5) / double(count));
            frames.push_back({PoseBase::Kind::Clip, index, frame / clip.framesPerSecond});
        }
    }
    const std::vector<Transform> saved = savedLocals(*state.skeleton);
    std::vector<std::vector<Transform>> locals(frames.size(), saved);
    parallelFor(frames.size(), 8, [&](size_t i) {
        std::vector<float> morphs(state.surface().morphs.size());
        clips[frames[i].clip].motion(frames[i].seconds, locals[i], morphs);
    });

    std::vector<PoseBase> chosen;
    std::vector<float> novelty(frames.size(), kInfinity);
    for (const std::vector<Transform>* last = &saved; chosen.size() < std::min(wanted, frames.size());) {
        for (size_t i = 0; i < frames.size(); ++i) {
            float difference = 0;
            for (const Bone& bone : state.skeleton->bones) {
                if (bone.parent == kNone) continue;
                const Transform& a = locals[i][bone.node];
                const Transform& b = (*last)[bone.node];
                const float lengths = glm::length(a.translation) + glm::length(b.translation);
                difference += 1 - std::abs(glm::dot(a.rotation, b.rotation));
                if (lengths > 0) difference += 0.1f * glm::distance(a.translation, b.translation) / lengths;
            }
            novelty[i] = std::min(novelty[i], difference);
        }
        const size_t best = std::ranges::max_element(novelty) - novelty.begin();
        if (!(novelty[best] > 1e-4f)) break;
        chosen.push_back(frames[best]);
        last = &locals[best];
    }
    return chosen;
}

}  // namespace

Pose bendEveryJoint(const Skeleton& skeleton, uint32_t seed, float degrees) {
    // The engine's output is the same everywhere, which the standard distributions' is not.
    std::mt19937 random(seed);
    const auto next = [&] { return float(random() % 2001) / 1000 - 1; };
    Pose pose{.base = {PoseBase::Kind::Bind}};
    for (const Bone& bone : skeleton.bones) {
        if (bone.parent == kNone || bone.isStill) continue;
        const glm::vec3 axis = unitOr({next(), next(), next()}, {1, 0, 0});
        pose.setOffset(bone.node, {.rotation = glm::angleAxis(glm::radians(degrees), axis)});
    }
    return pose;
}

Pose onlyBetween(const Skeleton& skeleton, Pose pose, std::span<const BoneId> bones) {
    // A foot that hangs from a control has been moved to where the whole leg takes it.
    if (std::ranges::any_of(pose.offsets, [](const auto& entry) { return entry.second.translation != glm::vec3(0); }))
        return pose;
    for (BoneId joint = 0; joint < skeleton.bones.size(); ++joint) {
        const auto moved = std::ranges::count_if(
            bones, [&](BoneId bone) { return bone == joint || skeleton.isAncestor(joint, bone); });
        if (moved == 0 || moved == std::ssize(bones)) pose.offsets.erase(skeleton.bones[joint].node);
    }
    return pose;
}

std::vector<TestPose> currentPoseOnly(const State& state) {
    return {{phrase("the current pose"), state.evaluate(state.pose)}};
}

std::vector<TestPose> plausiblePoses(const State& state, size_t clipPoses) {
    std::vector<TestPose> poses = testPoses(state, clipPoses, false, 0);
    for (Pose& bend : Joints(state.skin()).plausibleBends(4)) {
        bend.skinning = state.pose.skinning;
        poses.push_back({phrase("a test bend"), state.evaluate(bend), true});
    }
    return poses;
}

std::vector<TestPose> testPoses(const State& state, size_t clipPoses, bool withCurrent, uint32_t bendPairs) {
    std::vector<TestPose> poses = withCurrent ? currentPoseOnly(state) : std::vector<TestPose>{};
    const auto add = [&](std::string name, Pose pose, bool generated) {
        pose.skinning = state.pose.skinning;
        poses.push_back(
            {std::move(name), state.evaluate(pose, poses.empty() ? nullptr : poses.back().evaluated.get()), generated});
    };
    for (const auto& [name, pose] : state.namedPoses) add(name, pose, false);
    for (const PoseBase& base : clipExtremes(state, clipPoses)) {
        const Clip& clip = (*state.clips)[base.clip];
        add(phrase("%1, frame %2", clip.name, std::to_string(std::llround(base.seconds * clip.framesPerSecond))),
            {.base = base}, false);
    }
    for (uint32_t bend = 0; bend < 2 * bendPairs; ++bend) {
        add(phrase("a test bend"),
            bendEveryJoint(*state.skeleton, bend / 2, bend % 2 == 0 ? kBendDegrees : -kBendDegrees), true);
    }
    return poses;
}

}  // namespace sinew
