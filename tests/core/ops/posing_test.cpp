#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(Posing, AMirroredPoseIsTheMirrorImage) {
    State state = humanoid();
    run(state, {"pose bone=upper_arm.L rotate=20,30,40", "pose bone=forearm.L rotate=0,10,70 move=0.01,0.02,0",
                "mirror-pose"});
    const auto evaluated = state.evaluate(state.pose);
    EXPECT_LT(glm::distance(evaluated->head(boneNamed(state, "hand.L")) * glm::vec3(-1, 1, 1),
                            evaluated->head(boneNamed(state, "hand.R"))),
              1e-4f);
}

TEST(Posing, BorrowedAndGeneratedClipsPlayButAreNotSaved) {
    const TemporaryFolder folder;
    OpenedModel model = open(projectPath("assets/sample.glb"));
    State& state = model.state;
    const auto wristIn = [&](const char* pose) {
        run(state, {pose});
        return state.evaluate(state.pose)->head(boneNamed(state, "hand.L"));
    };
    run(state, {withFile("borrow-clips", "from", projectPath("tests/data/humanoid.fbx")),
                "add-range-of-motion bone=forearm.L angle=90"});
    EXPECT_LT(glm::distance(wristIn("pose clip=0 time=1"), wristIn("pose clip=1 time=1")), 1e-3f);
    EXPECT_GT(glm::distance(wristIn("pose clip=2 time=0"), wristIn("pose clip=2 time=0.25")), 0.2f);
    save(model, folder / "out.glb");
    EXPECT_EQ(readFile(folder / "out.glb"), readFile(projectPath("assets/sample.glb")));

    // A pose that was saved from such a clip outlives it.
    const glm::vec3 wrist = wristIn("save-pose name=Bent");
    save(model, folder / "out.glb");
    state = open(folder / "out.glb").state;
    EXPECT_LT(glm::distance(wristIn("pose saved=Bent"), wrist), 1e-5f);
}

glm::vec3 jointOf(const State& state, const std::string& bone) {
    return state.evaluate(state.pose)->head(boneNamed(state, bone));
}

TEST(Posing, ReachPutsTheJointThereWithElbowsBackAndKneesForward) {
    State state = humanoid();
    run(state, {"pose bind"});
    const glm::vec3 shoulder = jointOf(state, "upper_arm.L");
    const glm::vec3 forHand = shoulder + glm::vec3(0.05f, -0.35f, 0.1f);
    const glm::vec3 forFoot = jointOf(state, "foot.R") + glm::vec3(0, 0.3f, 0);
    const glm::vec3 toes = state.evaluate(state.pose)->tail(boneNamed(state, "foot.R")) - jointOf(state, "foot.R");
    run(state, {Step{"reach", {}}.with("bone", "hand.L").with("to", forHand).text(),
                Step{"reach", {}}.with("bone", "foot.R").with("to", forFoot).text()});
    EXPECT_LT(glm::distance(jointOf(state, "hand.L"), forHand), 1e-4f);
    EXPECT_LT(glm::distance(jointOf(state, "foot.R"), forFoot), 1e-4f);
    EXPECT_EQ(jointOf(state, "upper_arm.L"), shoulder);
    EXPECT_LT(jointOf(state, "forearm.L").z, shoulder.z - 0.05f);
    EXPECT_GT(jointOf(state, "shin.R").z, forFoot.z + 0.15f);
    EXPECT_LT(glm::distance(state.evaluate(state.pose)->tail(boneNamed(state, "foot.R")), forFoot + toes), 1e-4f);
    EXPECT_THAT(run(state, {"reach bone=hand.R to=-5,1.5,0"}).warnings, ElementsAre(HasSubstr("out of reach")));
    EXPECT_THAT(refusalOf(state, {"reach bone=hips to=0,0,0"}), HasSubstr("two joints"));
}

TEST(Posing, CurlingAHandBringsItsFingersUnderThePalm) {
    for (const std::string side : {".L", ".R"}) {
        State state = humanoid();
        run(state, {"pose bind"});
        const glm::vec3 knuckle = jointOf(state, "middle1" + side);
        run(state, {"curl degrees=80 bone=hand" + side});
        EXPECT_LT(glm::distance(jointOf(state, "middle1" + side), knuckle), 1e-6f);
        EXPECT_LT(jointOf(state, "middle3" + side).y, knuckle.y - 0.02f);
        EXPECT_LT(std::abs(jointOf(state, "middle3" + side).x), std::abs(knuckle.x));
    }
}

TEST(Posing, AClipFromAnAPoseWithOtherNamesAndSizePutsTheHandWhereItBelongs) {
    const TemporaryFolder folder;
    RigBuilder builder;
    const BoneId hips = builder.bone("pelvis", kNone, {0, 2, 0});
    const BoneId chest = builder.bone("spine_01", hips, {0, 2.6f, 0});
    for (const auto& [side, x] : {std::pair("_l", -1.0f), {"_r", 1.0f}}) {
        // Twice as large, facing the other way, with its arms 45 degrees down.
        BoneId bone = chest;
        for (const auto& [name, along] : {std::pair("upperarm", 0.0f), {"lowerarm", 0.4f}, {"hand", 0.8f}})
            bone = builder.bone(std::string(name) + side, bone, {x * (0.4f + along), 2.9f - along, 0});
    }
    builder.tube("Body", {0, 2, 0}, {0, 2.6f, 0}, 0.2f, 2, [](glm::vec3) { return Row{{0, 1}}; });
    State source = builder.state();
    source.clips = std::make_shared<const std::vector<Clip>>(
        1, keyedClip("Lower", {{.target = source.skeleton->bones[2].node,
                                .property = Track::Property::Rotation,
                                .seconds = {0, 1},
                                .values = {{0, 0, 0, 1}, {0, 0, 0.3826834f, 0.9238795f}}}}));
    orThrow(exportModel(source, folder / "source.glb"));

    State state = humanoid();
    const glm::vec3 shoulder = jointOf(state, "upper_arm.L");
    const float length = glm::distance(shoulder, jointOf(state, "forearm.L")) +
                         glm::distance(jointOf(state, "forearm.L"), jointOf(state, "hand.L"));
    run(state, {withFile("borrow-clips", "from", folder / "source.glb"), "pose clip=Lower time=1"});
    EXPECT_LT(glm::distance(jointOf(state, "hand.L"), shoulder - glm::vec3(0, length, 0)), 0.005f);
}

}  // namespace
}  // namespace sinew::testing
