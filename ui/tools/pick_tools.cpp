#include "ui/tools/pick_tools.h"

#include "core/select/geodesic_distance.h"
#include "render/skeleton_overlay.h"
#include "ui/widgets/text.h"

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
    const std::vector<BoneId> drawn = editor.settings().showSkeleton ? bonesAt(*editor.document().evaluatedPose(),
                                                                               pointer.view.projection(), pointer.pixel)
                                                                     : std::vector<BoneId>();
    const auto moving = std::ranges::find_if(drawn, [&](BoneId bone) { return !editor.idleBones()[bone]; });
    if (moving != drawn.end()) return *moving;
    // A bone that moves nothing is picked only where nothing else is.
    const Row shares = bonesOfSurfaceAt(editor, pointer);
    return !shares.empty() ? shares.front().bone : drawn.empty() ? kNone : drawn.front();
}

std::vector<BoneId> bonesUnderBrush(Editor& editor, const Pointer& pointer) {
    const auto hit = editor.pick(pointer.ray());
    if (!hit) return {};
    const State& state = editor.state();
    const float radius = editor.settings().radiusPixels * pointer.view.metresPerPixel(hit->position);
    std::vector<PointDistance> points =
        GeodesicDistance(state.surface(), *state.topology, state.selection).around(editor.surface(), *hit, radius);
    points.push_back({editor.surface().nearestVertex(*hit), 0});
    Row sum;
    for (const PointDistance& at : points) addScaled(sum, state.weights[at.point], 1);
    return {std::from_range, sum | std::views::transform([&](const Influence& at) {
                                 return state.skeleton->movingBone(hit->instance, at.bone);
                             })};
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
    editor.say(SampleWeightTool::tr("Weight %1").arg(weightText(weight)));
}

void SampleWeightTool::press(const Pointer& pointer) {
    if (!pointer.control) {
        sampleWeight(editor_, pointer);
    } else if (const Row shares = bonesOfSurfaceAt(editor_, pointer); !shares.empty()) {
        editor_.choose({shares.front().bone});
    }
}

}  // namespace sinew
