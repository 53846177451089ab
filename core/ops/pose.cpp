#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

using Type = Parameter::Type;

void chooseBase(State& state, const Arguments& arguments) {
    Pose& pose = state.pose;
    const bool startsOver = arguments.word() == "bind" || arguments.word() == "file";
    if (int(startsOver) + int(arguments.has("clip") || arguments.has("time")) + int(arguments.has("saved")) > 1) {
        throw Error(phrase("give only one of bind, file, clip and saved"));
    }
    if (startsOver) {
        pose = {.base = {arguments.word() == "bind" ? PoseBase::Kind::Bind : PoseBase::Kind::Saved},
                .skinning = pose.skinning};
    } else if (arguments.id("saved", state) != kNone) {
        pose = state.namedPoses.at(arguments.text("saved"));
    } else if (arguments.has("clip") || arguments.has("time")) {
        if (state.clips->empty()) throw Error(phrase("the file has no clips"));
        const uint32_t clip = arguments.has("clip") ? arguments.id("clip", state) : pose.base.clip;
        pose.base = {PoseBase::Kind::Clip, clip,
                     arguments.has("time") ? arguments.precise("time") : (*state.clips)[clip].startSeconds};
    }
}

void moveBones(State& state, const Arguments& arguments) {
    const bool resets = arguments.word() == "reset";
    const bool moves = arguments.has("rotate") || arguments.has("move") || arguments.has("scale");
    if (moves && !arguments.has("bone")) throw Error(phrase("rotate, move and scale need bone=NAME"));
    if (arguments.has("bone") && !moves && !resets) throw Error(phrase("bone needs rotate, move, scale or reset"));
    if (resets && !arguments.has("bone")) {
        state.pose.offsets.clear();
        state.pose.morphs.clear();
    }
    for (const BoneId bone : arguments.ids("bone", state)) {
        const NodeId node = state.skeleton->bones[bone].node;
        Transform offset = resets ? Transform{} : state.pose.offsetOf(node);
        if (arguments.has("rotate")) offset.rotation = rotationFromDegrees(arguments.vector("rotate"));
        if (arguments.has("move")) offset.translation = arguments.vector("move");
        if (arguments.has("scale")) offset.scale = arguments.vector("scale");
        state.pose.setOffset(node, offset);
    }
}

Report pose(State& state, const Arguments& arguments, Progress& /*progress*/) {
    chooseBase(state, arguments);
    moveBones(state, arguments);
    for (const uint32_t morph : arguments.ids("morph", state)) state.pose.morphs[morph] = arguments.number("amount");
    if (arguments.has("skinning")) state.pose.skinning = arguments.choice<SkinningMethod>("skinning");
    return {};
}

}  // namespace

Operations poseOperations() {
    return {
        {"pose",
         "Pose the character. A pose never reaches the model's file.",
         {Parameter::word({"bind", "file", "reset"},
                          "The bind pose; the pose that the file was saved in; undo hand posing, of bone or of all"),
          Parameter::of(Type::Clip, "clip", "A clip, by name or by number from 0"),
          Parameter::number("time", 0, -1000000, 1000000,
                            "Seconds on the file's own timeline; the clip's start if left out")
              .optional(),
          Parameter::of(Type::NamedPose, "saved", "A saved pose"),
          Parameter::bone("bone", "The bone to pose by hand, on top of the clip and in its own axes").repeated(),
          Parameter::of(Type::Vector, "rotate", "Degrees about x, then y, then z"),
          Parameter::of(Type::Vector, "move", "In the bone's own units"),
          Parameter::of(Type::Vector, "scale", "Factors"),
          Parameter::of(Type::Morph, "morph", "A morph target to set").repeated(),
          Parameter::number("amount", 1, -10, 10, "The morph target's weight"),
          Parameter::choice("skinning", {"file", "linear", "dual-quaternion"}, "How to preview the skin").optional()},
         pose}};
}

}  // namespace sinew
