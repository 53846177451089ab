#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report addSinkBone(State& state, const Arguments& arguments, Progress& /*progress*/) {
    if (state.skeleton->bones.empty()) throw Error(phrase("the file has no skeleton"));
    const BoneId parent = arguments.has("parent") ? arguments.id("parent", state) : 0;
    state.requireFreeName(arguments.text("name"));
    BoneId sink = kNone;
    state.editSkeleton([&](Skeleton& skeleton) { sink = skeleton.addStillBone(arguments.text("name"), parent); });
    state.rules.sink = sink;
    return {phrase("Added %1 under %2; saving adds this bone to the file", inQuotes(arguments.text("name")),
                   inQuotes(state.skeleton->bones[parent].name)),
            {}};
}

}  // namespace

Operations addSinkBoneOperations() {
    return {{"add-sink-bone",
             "Add a deforming bone that stays still on its parent, and make it the sink. It is saved into the model's "
             "file.",
             {Parameter::bone("parent", "The bone that it hangs on; the root if left out"),
              Parameter::of(Parameter::Type::Text, "name", "The new bone's name", "Sink")},
             addSinkBone}};
}

}  // namespace sinew
