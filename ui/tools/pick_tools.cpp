#include "ui/tools/pick_tools.h"

#include "render/skeleton_overlay.h"

namespace sinew {

Row bonesOfSurfaceAt(Editor& editor, const Pointer& pointer) {
    const auto hit = editor.pick(pointer.ray());
    if (!hit) return {};
    const State& state = editor.state();
    const Skeleton& skeleton = *state.skeleton;
    if (!skeleton.instances[hit->instance].skinned()) {
        // A prop follows the bone that it hangs on.
        for (NodeId node = skeleton.instances[hit->instance].node; node != kNone; node = skeleton.nodes[node].parent) {
            const auto bone = std::ranges::find(skeleton.bones, node, &Bone::node);
            if (bone != skeleton.bones.end()) return {{BoneId(bone - skeleton.bones.begin()), 1}};
        }
        return {};
    }
    Row shares = state.rules.sharesOf(state.weights[editor.surface().nearestVertex(*hit)]);
    for (Influence& share : shares) share.bone = skeleton.movingBone(hit->instance, share.bone);
    std::ranges::stable_sort(shares, std::greater(), &Influence::weight);
    return shares;
}

BoneId boneAt(Editor& editor, const Pointer& pointer) {
    if (editor.settings().showSkeleton) {
        const std::vector<BoneId> drawn =
            bonesAt(*editor.document().evaluatedPose(), pointer.view.projection(), pointer.pixel);
        if (!drawn.empty()) return drawn.front();
    }
    const Row shares = bonesOfSurfaceAt(editor, pointer);
    return shares.empty() ? kNone : shares.front().bone;
}

void pickBone(Editor& editor, const Pointer& pointer) {
    const BoneId bone = boneAt(editor, pointer);
    if (bone != kNone) pointer.shift ? editor.extendChoice(bone) : editor.choose({bone});
}

void sampleWeight(Editor& editor, const Pointer& pointer) {
    const auto hit = editor.pick(pointer.ray());
    if (!hit) return;
    const VertexId vertex = editor.surface().nearestVertex(*hit);
    float weight = 0;
    for (const Channel channel : editor.paintedChannels())
        weight = std::min(weight + editor.state().valueOf(channel, vertex), 1.0f);
    editor.changeSettings([&](ToolSettings& settings) { settings.brush.weight = weight; });
    editor.say(SampleWeightTool::tr("Weight %L1").arg(weight, 0, 'f', 3));
}

void SampleWeightTool::press(const Pointer& pointer) {
    if (!pointer.control) {
        sampleWeight(editor_, pointer);
    } else if (const Row shares = bonesOfSurfaceAt(editor_, pointer); !shares.empty()) {
        editor_.choose({shares.front().bone});
    }
}

}  // namespace sinew
