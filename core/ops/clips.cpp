#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "core/base/phrase.h"
#include "core/ops/bone_map.h"
#include "core/ops/catalogue.h"
#include "core/state/summary.h"
#include "core/storage/model_file.h"

namespace sinew {
namespace {

glm::quat rotationOf(const glm::mat4& matrix) { return Transform::of(matrix).rotation; }

/// Adds clips, and shows the first of them as it is.
void addClips(State& state, std::vector<Clip> added) {
    std::vector<Clip> clips = *state.clips;
    state.pose.base = {PoseBase::Kind::Clip, uint32_t(clips.size()), added.front().startSeconds};
    state.pose.offsets.clear();
    for (Clip& clip : added) clips.emplace_back(std::move(clip)).added = true;
    makeNamesUnique(clips, "clip");
    state.clips = std::make_shared<const std::vector<Clip>>(std::move(clips));
}

Report addRangeOfMotion(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Skeleton& skeleton = *state.skeleton;
    const std::vector<uint32_t> usage = countVerticesByBone(state.weights, skeleton.bones.size());
    const bool anyWeights = std::ranges::max(usage) > 0;
    const std::vector<BoneId> partners = oppositeBones(state.skin(), state.rig->mirror(0));
    std::vector<BoneId> bones = arguments.ids("bone", state);
    for (BoneId bone = 0; bone < usage.size() && !arguments.has("bone"); ++bone) {
        if (skeleton.bones[bone].parent != kNone && (usage[bone] > 0 || !anyWeights) && partners[bone] >= bone)
            bones.push_back(bone);
    }
    if (bones.empty()) throw Error(phrase("the skeleton has no joint to bend"));

    // Each joint, with its opposite, swings both ways about each of its axes in turn.
    constexpr double kSecondsPerSwing = 1;
    std::vector<std::pair<NodeId, NodeId>> turns;
    turns.reserve(bones.size());
    for (const BoneId bone : bones) turns.emplace_back(skeleton.bones[bone].node, skeleton.bones[partners[bone]].node);
    const auto motion = [turns, radians = glm::radians(arguments.number("angle"))](
                            double seconds, std::span<Transform> locals, std::span<float>) {
        const double swings = std::clamp(seconds / kSecondsPerSwing, 0.0, 3.0 * double(turns.size()) - 1e-9);
        const auto [node, opposite] = turns[size_t(swings) / 3];
        const glm::quat turn = glm::angleAxis(radians * float(std::sin(2 * std::numbers::pi * swings)),
                                              glm::mat3(1)[int(size_t(swings) % 3)]);
        locals[node].rotation *= turn;
        if (opposite != node) locals[opposite].rotation *= turn;
    };
    addClips(state, {{"Range of Motion", 0, 3 * kSecondsPerSwing * double(turns.size()), 24, motion, {}, true}});
    return {phrase("Added a clip that bends %1 in turn. It is not saved.", counted(turns.size(), "joint", "joints"))};
}

/// Turns each matched bone, in the world, as its source has turned from its own bind pose. So the two
/// skeletons need not share their proportions or their bones' axes.
struct Retargeting {
    std::shared_ptr<const Skeleton> from;
    std::shared_ptr<const Skeleton> to;
    std::vector<NodeId> sourceOf;  // By our node.
    size_t sourceMorphs;
    float sizeRatio;

    void apply(const Motion& motion, double seconds, std::span<Transform> locals) const {
        std::vector<Transform> sourceLocals = savedLocals(*from);
        std::vector<float> ignored(sourceMorphs);
        motion(seconds, sourceLocals, ignored);
        const std::vector<glm::mat4> source = worldMatrices(*from, sourceLocals);
        std::vector<glm::mat4> world(sourceOf.size());
        std::vector<bool> underMatched(sourceOf.size());
        for (NodeId id = 0; id < sourceOf.size(); ++id) {
            const Node& node = to->nodes[id];
            const glm::mat4& parent = node.parent == kNone ? to->fileToWorld : world[node.parent];
            underMatched[id] = node.parent != kNone && (underMatched[node.parent] || sourceOf[node.parent] != kNone);
            if (sourceOf[id] != kNone) {
                const glm::mat4& sourceBind = from->nodes[sourceOf[id]].bindWorld;
                const glm::quat turned = rotationOf(source[sourceOf[id]]) * glm::conjugate(rotationOf(sourceBind));
                locals[id].rotation = glm::conjugate(rotationOf(parent)) * turned * rotationOf(node.bindWorld);
                const glm::vec3 place(node.bindWorld[3] + (source[sourceOf[id]][3] - sourceBind[3]) * sizeRatio);
                if (!underMatched[id]) locals[id].translation = transformPoint(inverseOrIdentity(parent), place);
            }
            world[id] = parent * locals[id].matrix();
        }
    }
};

Report borrowClips(State& state, const Arguments& arguments, Progress& progress) {
    const Motions source = orThrow(openMotions(pathFromUtf8(arguments.text("from")), progress));
    if (source.clips.empty()) throw Error(phrase("that file has no clips"));
    const auto extentOf = [](const Skeleton& skeleton, const auto& counts) {
        Box box;
        for (BoneId bone = 0; bone < skeleton.bones.size(); ++bone) {
            if (counts(bone)) box.add(skeleton.bindHead(bone));
        }
        return std::max(box.diagonal(), 1e-9f);
    };
    const std::vector<BoneId> ours = matchBones(namesOf(source.skeleton->bones), state, arguments);
    auto retargeting = std::make_shared<Retargeting>(Retargeting{
        source.skeleton, state.skeleton, std::vector<NodeId>(state.skeleton->nodes.size(), kNone), source.morphCount,
        extentOf(*state.skeleton, [&](BoneId bone) { return std::ranges::contains(ours, bone); }) /
            extentOf(*source.skeleton, [&](BoneId bone) { return ours[bone] != kNone; })});
    size_t matched = 0;
    for (BoneId bone = 0; bone < ours.size(); ++bone) {
        if (ours[bone] == kNone) continue;
        retargeting->sourceOf[state.skeleton->bones[ours[bone]].node] = source.skeleton->bones[bone].node;
        ++matched;
    }
    if (matched == 0)
        throw Error(phrase("none of that file's bones is here: %1. Map them with rename and to.",
                           someNames(namesOf(source.skeleton->bones))));
    std::vector<Clip> clips = source.clips;
    for (Clip& clip : clips) {
        clip.motion = [retargeting, motion = std::move(clip.motion)](double seconds, std::span<Transform> locals,
                                                                     std::span<float>) {
            retargeting->apply(motion, seconds, locals);
        };
    }
    addClips(state, std::move(clips));
    return {phrase("Borrowed %1 for %2. They are not saved.", counted(source.clips.size(), "clip", "clips"),
                   counted(matched, "bone", "bones"))};
}

Report mirrorPose(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Skeleton& skeleton = *state.skeleton;
    const std::vector<BoneId> partners = oppositeBones(state.skin(), state.rig->mirror(0));
    const Pose before = state.pose;
    const bool flips = arguments.text("mode") == "flip";
    glm::mat4 reflection(1);
    reflection[0][0] = -1;
    for (BoneId bone = 0; bone < partners.size(); ++bone) {
        const NodeId node = skeleton.bones[bone].node;

        const NodeId source = skeleton.bones[partners[bone]].node;
        // Copying fills in the side that was not posed.
        if (!flips && (before.offsets.contains(node) || !before.offsets.contains(source))) continue;
        const glm::mat4 axes = glm::mat3(inverseOrIdentity(skeleton.nodes[node].bindWorld) * reflection *
                                         skeleton.nodes[source].bindWorld);
        state.pose.setOffset(node,
                             before.offsets.contains(source)
                                 ? Transform::of(axes * before.offsetOf(source).matrix() * inverseOrIdentity(axes))
                                 : Transform{});
    }
    return {};
}

}  // namespace

Operations clipOperations() {
    return {
        {"mirror-pose",
         "Mirror what was posed by hand, from left to right and back.",
         {Parameter::choice("mode", {"copy", "flip"},
                            "copy poses each unposed bone like its opposite; flip swaps the sides")},
         mirrorPose},
        {"add-range-of-motion",
         "Add a clip that bends each joint in turn, to test weights with. It is not saved.",
         {Parameter::bone("bone", "A joint to bend; all that carry weight if left out").repeated(),
          Parameter::number("angle", 60, 1, 180, "How far, in degrees")},
         addRangeOfMotion},
        {"borrow-clips", "Play another file's clips on this skeleton, matching bones by name. They are not saved.",
         withRenaming({Parameter::modelFile("from", "A file with clips; it needs no mesh").required()}), borrowClips},
    };
}

}  // namespace sinew
