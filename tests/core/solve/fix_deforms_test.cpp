#include <QRegularExpression>

#include "core/solve/fit/pose_set.h"
#include "tests/core/fixtures.h"
#include "tests/core/testing.h"
#include "tests/support/shoulder.h"

namespace sinew::testing {
namespace {

float elbowShare(const State& state) { return shareOf(state, state.surface().vertexOf(0, kElbow), "lower"); }

float afterFix(const std::string& arguments) {
    State state = bumpyArm();
    run(state, {"select vertices=" + std::to_string(kElbow), "fix-deforms " + arguments});
    return elbowShare(state);
}

TEST(KeepShape, PutsASelectedVertexBackAndObeysItsControls) {
    EXPECT_NEAR(afterFix(""), 0.5f, 0.002f);
    EXPECT_NEAR(afterFix("strength=0.5"), 0.65f, 0.002f);
    EXPECT_NEAR(afterFix("sensitivity=0.1"), 0.7f, 0.002f);
    EXPECT_GT(afterFix("distance=2"), 0.52f);
    EXPECT_LT(afterFix("distance=2"), 0.78f);
}

TEST(KeepShape, WithNothingSelectedFindsTheFaultsAndLeavesTheRest) {
    State state = bumpyArm();
    const Weights before = state.weights;
    const std::string summary = run(state, {"fix-deforms"}).summary;
    const QRegularExpression expected("^1 vertex moved; the error went from [0-9.]+ mm to 0.0[0-9] mm$");
    EXPECT_TRUE(expected.match(QString::fromStdString(summary)).hasMatch()) << summary;
    EXPECT_THAT(state.weights.differingFrom(before), ElementsAre(state.surface().vertexOf(0, kElbow)));
    EXPECT_NEAR(elbowShare(state), 0.5f, 0.002f);
}

TEST(KeepShape, RepairsScatteredDamageWithoutAddingBones) {
    State state = humanoid();
    const std::vector<VertexId> spoiled = damage(state, 0.05f, 3);
    const State damaged = state;
    run(state, {"fix-deforms"});
    const std::array poses{bendEveryJoint(*state.skeleton, 77, 45)};
    EXPECT_LT(meanDistance(humanoid(), state, spoiled, poses),
              0.12 * meanDistance(humanoid(), damaged, spoiled, poses));
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        for (const Influence& share : state.weights[vertex])
            ASSERT_GT(weightIn(damaged.weights[vertex], share.bone), 0);
    }
}

TEST(KeepShape, TwoSelectedTwinsEndAlike) {
    State state = humanoid();
    run(state, {"mirror"});
    const glm::vec3 elbow = state.skeleton->bindHead(boneNamed(state, "forearm.L"));
    const VertexId left = vertexNear(state, elbow);
    const VertexId right = vertexNear(state, state.rig->bindPositions[left] * glm::vec3(-1, 1, 1));
    state.select(std::array{left}, SelectMode::Replace);
    run(state, {"add bone=forearm.L weight=0.3"});
    state.select(std::array{right}, SelectMode::Replace);
    run(state, {"add bone=forearm.R weight=-0.2"});
    state.select(std::array{left, right}, SelectMode::Replace);
    run(state, {"fix-deforms"});
    EXPECT_NEAR(shareOf(state, left, "forearm.L"), shareOf(state, right, "forearm.R"), 0.001f);
    EXPECT_NEAR(shareOf(state, left, "forearm.L"), shareOf(humanoid(), left, "forearm.L"), 0.02f);
}

TEST(Flatten, TakesABumpDownToTheDistanceAndKeepsTheModelledShape) {
    State sound = arm().state();
    sound.pose = bumpyArm().pose;
    const auto heightOf = [&](const State& state) {
        return 1000 * glm::distance(posedAt(state, kElbow), posedAt(sound, kElbow));
    };
    const float before = heightOf(bumpyArm());
    ASSERT_GT(before, 10);
    for (const auto& [arguments, expected] :
         {std::pair("", 0.0f), {"distance=3", 3.0f}, {"strength=0.5", before / 2}, {"distance=30", 30.0f}}) {
        State state = bumpyArm();
        run(state, {"select vertices=" + std::to_string(kElbow), std::string("fix-deforms target=plane ") + arguments});
        EXPECT_NEAR(heightOf(state), expected, 0.05f) << arguments << " from " << before;
    }
}

TEST(Flatten, LeavesASoundShoulderSmoothAndHalvesItsBumps) {
    const FlattenTrial trial = tryFlatten(humanoid()).value();
    EXPECT_LE(trial.roughnessGrowth, 1.25);
    ASSERT_GT(trial.bumps, 2U);
    EXPECT_LE(trial.bumpsLeft, 0.5);
}

TEST(FixDeforms, SaysWhenNoWeightCanHelp) {
    const auto warningsOf = [](const std::vector<std::string>& steps) {
        State state = bumpyArm();
        return run(state, steps).warnings;
    };
    const std::string elbow = "select vertices=" + std::to_string(kElbow);
    EXPECT_THAT(warningsOf({"select vertices=20", "fix-deforms"}), ElementsAre(HasSubstr("lone bone")));
    EXPECT_THAT(warningsOf({elbow, "lock bone=upper", "fix-deforms"}), ElementsAre(HasSubstr("locked")));
    EXPECT_THAT(warningsOf({elbow, "pose bind", "fix-deforms target=plane"}), ElementsAre(HasSubstr("bind pose")));
    EXPECT_THAT(warningsOf({"pose bind", "fix-deforms poses=current"}), ElementsAre(HasSubstr("bind pose")));
    EXPECT_THAT(warningsOf({"select vertices=3", "set bone=lower weight=0.5", "fix-deforms target=plane"}),
                ElementsAre(HasSubstr("open border")));
}

TEST(Nudge, FollowsADragAsFarAsTheWeightsCan) {
    State state = arm().state();
    run(state, {"pose bone=lower move=0,0.1,0"});
    const glm::vec3 start = posedAt(state, kElbow);
    run(state, {Step{"nudge", {}}.with("at", start).with("by", glm::vec3(0.03f, 0.02f, 0)).text()});
    EXPECT_NEAR(posedAt(state, kElbow).y - start.y, 0.02f, 5e-4f);
    EXPECT_NEAR(posedAt(state, kElbow).x, start.x, 1e-6f);
}

}  // namespace
}  // namespace sinew::testing
