#include <glm/gtc/quaternion.hpp>

#include "core/base/phrase.h"
#include "core/import/model.h"
#include "core/ops/added_clips.h"
#include "core/ops/bone_map.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

glm::quat rotationOf(const glm::mat4& matrix) { return Transform::of(matrix).rotation; }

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
    Report report;
    const std::vector<BoneId> ours =
        matchBones(namesOf(source.skeleton->bones), source.skeleton.get(), state, arguments, report);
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
    report.summary = phrase("Borrowed %1 for %2. They are not saved.", counted(source.clips.size(), "clip", "clips"),
                            counted(matched, "bone", "bones"));
    return report;
}

}  // namespace

Operations borrowClipsOperations() {
    return {{"borrow-clips", "Play another file's clips on this skeleton, matching bones by name. They are not saved.",
             withRenaming({Parameter::modelFile("from", "A file with clips; it needs no mesh").required()}),
             borrowClips}};
}

}  // namespace sinew
