#include "core/ops/catalogue.h"
#include "core/solve/posing/poser.h"

namespace sinew {
namespace {

Report reach(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Poser::Reached reached = Poser(state).reach(arguments.id("bone", state), arguments.vector("to"));
    state.pose = reached.pose;
    if (reached.shortBy < 1e-3f * state.rig->bindBounds.diagonal()) return {};
    return {{}, {phrase("That is out of reach, by %1 m.", fixedText(reached.shortBy, 3))}};
}

Report curl(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Poser poser(state);
    const std::vector<BoneId> joints = poser.jointsToCurl(arguments.ids<BoneId>("bone", state));
    if (joints.empty()) throw Error(phrase("there is no joint there that could curl"));
    state.pose = poser.curl(joints, arguments.number("degrees"));
    return {};
}

}  // namespace

Operations poseLimbsOperations() {
    return {{"reach",
             "Put a bone's joint at a place, by turning the two joints above it. An elbow or a knee bends the way that "
             "it should.",
             {Parameter::bone("bone", "Such as a hand or a foot").required(),
              Parameter::of(Parameter::Type::Vector, "to", "Metres, with Y up").required()},
             reach},
            {"curl",
             "Bend a bone and all under it, each about its own hinge. A hand makes a fist.",
             {Parameter::bone("bone", "The start of a chain, or a hand").required().repeated(),
              Parameter::number("degrees", 70, -180, 180, "How much further each joint bends")},
             curl}};
}

}  // namespace sinew
