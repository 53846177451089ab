#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

using Type = Parameter::Type;

Report savePose(State& state, const Arguments& arguments, Progress& /*progress*/) {
    if (arguments.text("name").empty()) throw Error(phrase("the name is empty"));
    state.namedPoses[arguments.text("name")] = state.pose;
    return {phrase("Saved the pose as %1", inQuotes(arguments.text("name"))), {}};
}

Report forgetPose(State& state, const Arguments& arguments, Progress& /*progress*/) {
    arguments.id("name", state);
    state.namedPoses.erase(arguments.text("name"));
    return {phrase("Forgot %1", inQuotes(arguments.text("name"))), {}};
}

}  // namespace

Operations savedPosesOperations() {
    return {
        {"save-pose",
         "Keep the pose under a name.",
         {Parameter::of(Type::Text, "name", "Replaces a saved pose of the same name", "Pose")},
         savePose},
        {"forget-pose",
         "Delete a saved pose.",
         {Parameter::of(Type::NamedPose, "name", "The saved pose").required()},
         forgetPose},
    };
}

}  // namespace sinew
