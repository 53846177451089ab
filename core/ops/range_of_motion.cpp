#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "core/base/phrase.h"
#include "core/ops/added_clips.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report addRangeOfMotion(State& state, const Arguments& arguments, Progress& /*progress*/) {
    if (state.skeleton->bones.empty()) throw Error(phrase("the file has no skeleton"));
    const Skeleton& skeleton = *state.skeleton;
    const std::vector<uint32_t> usage = countVerticesByBone(state.weights, skeleton.bones.size());
    const bool anyWeights = std::ranges::max(usage) > 0;
    const std::vector<BoneId> partners = oppositeBones(state.skin(), state.assembly->mirror());
    std::vector<BoneId> bones = arguments.ids<BoneId>("bone", state);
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

}  // namespace

Operations rangeOfMotionOperations() {
    return {{"add-range-of-motion",
             "Add a clip that bends each joint in turn, to test weights with. It is not saved.",
             {Parameter::bone("bone", "A joint to bend; all that carry weight if left out").repeated(),
              Parameter::number("angle", 60, 1, 180, "How far, in degrees")},
             addRangeOfMotion}};
}

}  // namespace sinew
