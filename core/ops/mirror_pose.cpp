#include <glm/gtc/quaternion.hpp>

#include "core/ops/catalogue.h"

namespace sinew {
namespace {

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

Operations mirrorPoseOperations() {
    return {{"mirror-pose",
             "Mirror what was posed by hand, from left to right and back.",
             {Parameter::choice("mode", {"copy", "flip"},
                                "copy poses each unposed bone like its opposite; flip swaps the sides")},
             mirrorPose}};
}

}  // namespace sinew
