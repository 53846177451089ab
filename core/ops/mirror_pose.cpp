#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report mirrorPose(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Skeleton& skeleton = *state.skeleton;
    const Mirror& mirror = state.assembly->mirror();
    if (std::ranges::none_of(mirror.planes(), [](const std::optional<Plane>& plane) { return plane.has_value(); }))
        throw Error(phrase("the skeleton has no plane of symmetry"));
    const std::vector<BoneId> partners = oppositeBones(state.skin(), mirror);
    const Pose before = state.pose;
    const bool flips = arguments.text("mode") == "flip";
    for (BoneId bone = 0; bone < partners.size(); ++bone) {
        const NodeId node = skeleton.bones[bone].node;
        const std::optional<Plane>& plane = mirror.planeOf(skeleton, bone);
        if (!plane) continue;
        const glm::mat4 reflection(glm::mat3(1) - 2.0f * glm::outerProduct(plane->normal, plane->normal));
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
