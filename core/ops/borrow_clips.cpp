#include "core/base/phrase.h"
#include "core/import/model.h"
#include "core/ops/added_clips.h"
#include "core/ops/bone_map.h"
#include "core/ops/catalogue.h"
#include "core/solve/posing/retargeting.h"

namespace sinew {
namespace {

Report borrowClips(State& state, const Arguments& arguments, Progress& progress) {
    const Motions source = orThrow(openMotions(pathFromUtf8(arguments.text("from")), progress));
    if (source.clips.empty()) throw Error(phrase("that file has no clips"));
    Report report;
    const std::vector<BoneId> ours =
        matchBones(namesOf(source.skeleton->bones), source.skeleton.get(), state, arguments, report);
    const auto retargeting =
        std::make_shared<const Retargeting>(source.skeleton, source.morphCount, state.skeleton, ours);
    const size_t matched = ours.size() - size_t(std::ranges::count(ours, kNone));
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
    return {{"borrow-clips",
             "Play another file's clips on this skeleton, whatever its rest pose, proportions and names. They are not "
             "saved.",
             withRenaming({Parameter::modelFile("from", "A file with clips; it needs no mesh").required()}),
             borrowClips}};
}

}  // namespace sinew
