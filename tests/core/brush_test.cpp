#include "core/rig/bone_pairs.h"
#include "core/session/document.h"
#include "core/state/summary.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

/// A square metre in 1 cm quads, on the bone "base", with "paint" rising along x as `weight` says.
State flatSheet(float (*weight)(glm::vec3) = [](glm::vec3) { return 0.0f; }) {
    RigBuilder builder;
    builder.bone("paint", builder.bone("base", kNone, {}), {0.5f, 0, 0});
    builder.sheet(
        "Sheet", 100, 100, [](float u, float v) { return glm::vec3(u, v, 0); },
        [&](glm::vec3 at) { return Row{{0, 1 - weight(at)}, {1, weight(at)}}; });
    return builder.state();
}

float paintAt(const State& state, float x, float y) { return shareOf(state, vertexNear(state, {x, y, 0}), "paint"); }
float stepAtHalf(glm::vec3 at) { return at.x < 0.505f ? 0 : 1; }

TEST(Brush, IsRoundWhateverWayTheEdgesRun) {
    State state = flatSheet();
    run(state, {"stroke bone=paint at=0.503,0.498,0 radius=200 falloff=linear"});
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        const float expected =
            std::max(0.0f, 1 - glm::distance(state.rig->bindPositions[vertex], {0.503f, 0.498f, 0}) / 0.2f);
        ASSERT_NEAR(shareOf(state, vertex, "paint"), expected, 0.01f);
    }
}

TEST(Brush, ReachesAlongTheSurfaceOrThroughTheAirAsAsked) {
    RigBuilder builder = arm(40, 24);
    builder.tube("Next finger", {0, 0.17f, 0}, {1, 0.17f, 0}, 0.08f, 40, armWeights, 24);
    const auto painted = [&](const std::string& reach, glm::vec3 where) {
        State state = builder.state();
        run(state, {"stroke bone=hand at=0.2,0,0.08 radius=200 falloff=constant reach=" + reach});
        return shareOf(state, vertexNear(state, where), "hand") > 0;
    };
    const glm::vec3 back(0.2f, 0, -0.08f);
    const glm::vec3 nextFinger(0.2f, 0.17f, 0.08f);
    EXPECT_TRUE(painted("surface", {0.35f, 0, 0.08f}));
    EXPECT_FALSE(painted("surface", back));
    EXPECT_FALSE(painted("surface", nextFinger));
    EXPECT_TRUE(painted("volume", back));
    EXPECT_TRUE(painted("volume", nextFinger));
    EXPECT_FALSE(painted("volume", {0.375f, 0, -0.08f}));
    EXPECT_TRUE(painted("projected", {0.375f, 0, -0.08f}));
}

TEST(Brush, ScrubbingPilesUpOnlyWithAccumulate) {
    for (const bool accumulates : {false, true}) {
        State state = flatSheet();
        run(state, {std::string(
                        "stroke brush=add bone=paint strength=0.2 at=0.5,0.5,0 at=0.5,0.5,0 at=0.5,0.5,0 accumulate=") +
                    (accumulates ? "on" : "off")});
        EXPECT_NEAR(paintAt(state, 0.5f, 0.5f), accumulates ? 0.6f : 0.2f, 1e-4f);
    }
}

TEST(Brush, EachKindDoesWhatItsNameSays) {
    const auto after = [](const std::string& arguments, float x) {
        State state = flatSheet([](glm::vec3 at) { return at.x; });
        run(state, {"stroke bone=paint falloff=constant radius=155 " + arguments + " at=0.5,0.5,0"});
        return paintAt(state, x, 0.5f);
    };
    EXPECT_NEAR(after("brush=draw weight=0.2 strength=0.5", 0.6f), 0.4f, 1e-4f);
    EXPECT_NEAR(after("brush=add weight=0.2 pressure=0.5", 0.6f), 0.7f, 1e-4f);
    EXPECT_NEAR(after("brush=subtract weight=0.2", 0.6f), 0.4f, 1e-4f);
    EXPECT_NEAR(after("brush=scale factor=1.5", 0.6f), 0.9f, 1e-4f);
    EXPECT_NEAR(after("brush=average", 0.6f), 0.5f, 1e-3f);
    EXPECT_NEAR(after("brush=sharpen", 0.6f), 0.62f, 1e-3f);
    EXPECT_NEAR(after("brush=smear at=0.45,0.5,0", 0.6f), 0.55f, 1e-3f);
    EXPECT_NEAR(after("brush=smooth", 0.6f), 0.6f, 1e-4f);
}

TEST(Brush, GradientsFadeAlongTheirLineOrFromTheirCentre) {
    State linear = flatSheet();
    run(linear, {"gradient bone=paint from=0.2,0,0 to=0.6,0,0 falloff=linear"});
    EXPECT_THAT((std::vector{paintAt(linear, 0.1f, 0.9f), paintAt(linear, 0.3f, 0.9f), paintAt(linear, 0.7f, 0.9f)}),
                Pointwise(FloatNear(1e-4f), {1.0f, 0.75f, 0.0f}));
    State radial = flatSheet();
    run(radial, {"gradient bone=paint shape=radial from=0.5,0.5,0 to=0.9,0.5,0 falloff=linear"});
    EXPECT_NEAR(paintAt(radial, 0.5f, 0.2f), 0.25f, 1e-4f);
}

TEST(Smooth, MovesHalfWayToTheNeighboursMeanAndBringsInBonesOnlyIfAllowed) {
    State state = flatSheet(stepAtHalf);
    run(state, {"smooth new-bones=off"});
    EXPECT_EQ(paintAt(state, 0.5f, 0.5f), 0);
    run(state, {"smooth"});
    EXPECT_EQ(paintAt(state, 0.5f, 0.5f), 0.125f);
    EXPECT_EQ(paintAt(state, 0.51f, 0.5f), 0.875f);
}

TEST(Symmetry, PaintsTheOppositeBoneAlikeInALopsidedPose) {
    State state = humanoid();
    run(state, {"pose bone=upper_arm.R rotate=50,20,60", "pose bone=forearm.R rotate=0,0,100"});
    const glm::vec3 elbow =
        state.rig->bindPositions[vertexNear(state, state.skeleton->bindHead(boneNamed(state, "forearm.L")))];
    run(state,
        {Step{"stroke", {}}.with("bone", "hand.L").with("at", elbow).with("radius", 90).with("symmetry", "x").text()});
    const std::vector<VertexId> painted = state.weights.differingFrom(humanoid().weights);
    EXPECT_GT(painted.size(), 50U);
    for (const VertexId vertex : painted) {
        ASSERT_NEAR(shareOf(state, vertex, "hand.L"),
                    shareOf(state, vertexNear(state, state.rig->bindPositions[vertex] * glm::vec3(-1, 1, 1)), "hand.R"),
                    1e-5f);
    }
}

TEST(Symmetry, WorksWhereTheSidesHaveDifferentVerticesAndDoesNotPaintTheCentreTwice) {
    RigBuilder builder;
    const BoneId spine = builder.bone("spine", kNone, {});
    builder.bone("LeftArm", spine, {0.3f, 0, 0});
    builder.bone("RightArm", spine, {-0.3f, 0, 0});
    builder.bone("head", spine, {0, 0.3f, 0});
    builder.sheet(
        "Chest", 80, 40, [](float u, float v) { return glm::vec3(u <= 0.25f ? 4 * u - 1 : (u - 0.25f) / 0.75f, v, 0); },
        [](glm::vec3) { return Row{{0, 1}}; });
    State state = builder.state();
    run(state, {"stroke bone=RightArm at=-0.5,0.5,0 radius=300 falloff=linear symmetry=x",
                "stroke brush=add strength=0.3 bone=head at=0,0.5,0 radius=100 symmetry=x"});
    EXPECT_NEAR(shareOf(state, vertexNear(state, {0.6167f, 0.5f, 0}), "LeftArm"), 0.611f, 0.02f);
    EXPECT_NEAR(shareOf(state, vertexNear(state, {0, 0.5f, 0}), "head"), 0.3f, 1e-4f);
}

TEST(BonePairs, FollowTheUsualNames) {
    for (const auto& [name, opposite] : {std::pair("arm.L", "arm.R"),
                                         {"arm_r", "arm_l"},
                                         {"mixamorig:LeftUpLeg", "mixamorig:RightUpLeg"},
                                         {"L_Leg", "R_Leg"},
                                         {"Bip01 L Calf", "Bip01 R Calf"},
                                         {"Bip01 LOuterEyebrow", "Bip01 ROuterEyebrow"},
                                         {"finger.R.001", "finger.L.001"}}) {
        EXPECT_THAT(oppositeNames(name), ElementsAre(opposite));
    }
    for (const char* name : {"Root", "Leg", "spine", "PELVIS", "Lower"})
        EXPECT_THAT(oppositeNames(name), IsEmpty()) << name;
}

TEST(Selection, StepsChooseWhatTheyName) {
    const auto count = [](const std::vector<std::string>& steps) {
        State state = arm(10).state();
        run(state, steps);
        return state.selection.count();
    };
    EXPECT_EQ(count({"select vertices=0,5,10-20"}), 13U);
    EXPECT_EQ(count({"select vertices=70", "select grow"}), 9U);
    EXPECT_EQ(count({"select vertices=70", "select grow", "select shrink"}), 1U);
    EXPECT_EQ(count({"select vertices=70", "select invert"}), 142U);
    EXPECT_EQ(count({"select vertices=70,71", "select loop"}), 13U);
    EXPECT_EQ(count({"select vertices=70,83", "select loop"}), 11U);
    EXPECT_EQ(count({"select bone=hand"}), 26U);
    EXPECT_EQ(count({"select bone=lower", "select bone=upper mode=intersect"}), 39U);
    EXPECT_EQ(count({"select material=\"Arm paint\"", "select bone=hand mode=subtract"}), 117U);
    EXPECT_EQ(count({"select vertices=65-77", "hide", "select vertices=0", "select linked"}), 65U);
    EXPECT_EQ(count({"select bone=hand", "isolate", "select all"}), 26U);
    EXPECT_EQ(count({"select bone=hand", "save-selection name=H", "hide", "reveal", "select saved=H"}), 26U);
}

TEST(Selection, OneThatMatchesNothingIsRefusedSoThatTheNextStepCannotFloodEverything) {
    EXPECT_THAT(refusalOf(arm().state(), {"select bone=root"}), HasSubstr("nothing selected"));
}

TEST(Selection, ItsSoftEdgeFadesAnEditAlongTheSurface) {
    State state = flatSheet();
    run(state, {"soft-edge width=100", "select vertices=5100", "set bone=paint weight=1"});
    EXPECT_EQ(paintAt(state, 0.5f, 0.5f), 1);
    EXPECT_NEAR(paintAt(state, 0.53f, 0.54f), 0.5f, 0.02f);
    EXPECT_EQ(paintAt(state, 0.62f, 0.5f), 0);
}

TEST(History, KeepsToItsBudgetAndCostsWhatWasTouched) {
    History history(1 << 20);
    State state = flatSheet();
    const State start = state;
    run(state, {"select vertices=5100", "set bone=paint weight=1", "select none"});
    history.record("small", start, state);
    EXPECT_LT(history.bytes(), 20000U);
    for (int edit = 0; edit < 20; ++edit) {
        const State before = state;
        run(state, {"add bone=paint weight=0.01"});
        history.record("large", before, state);
    }
    EXPECT_LE(history.bytes(), 1U << 20);
    EXPECT_LT(history.size(), 20U);
}

TEST(History, UndoingAnEditLeavesTheTimelineWhereItIs) {
    Document document(humanoid());
    run(document.draft(), {"smooth"});
    document.commit("Smooth");
    document.setPoseBase({PoseBase::Kind::Clip, 0, 1});
    document.undo();
    EXPECT_EQ(document.state().pose.base.seconds, 1);
    EXPECT_FALSE(document.isModified());
}

TEST(Opening, ChoosesABoneOfTheTrunk) {
    EXPECT_THAT((std::vector<std::string>{"hips", "spine1", "spine2", "chest"}),
                Contains(humanoid().skeleton->bones[trunkBone(humanoid())].name));
}

}  // namespace
}  // namespace sinew::testing
