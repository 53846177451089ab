#include "core/ops/catalogue.h"
#include "core/solve/posing/poser.h"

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
        const NodeId source = skeleton.bones[partners[bone]].node;
        // Copying fills in the side that was not posed.
        if (!flips && (before.offsets.contains(node) || !before.offsets.contains(source))) continue;
        if (const auto offset = mirroredOffset(state, partners[bone], bone, before.offsetOf(source)))
            state.pose.setOffset(node, *offset);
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
