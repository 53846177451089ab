#include "core/ops/whole_rows.h"
#include "core/session/table.h"
#include "core/solve/distortion_map.h"
#include "core/solve/fit/joints.h"
#include "tests/core/testing.h"
#include "tests/support/assemblies.h"

namespace sinew::testing {
namespace {

/// In bends that the solver has not seen.
Distortion distortionOf(State state) {
    state.selection = Selection(state.weights.size());
    const std::vector<VertexId> points = pointsIn(state.reached());
    return overall(state.skin(), points, distortionAt(state.skin(), points, testPoses(state, 0, false)));
}

State blockedArm(int rings = 40, int around = 12) {
    RigBuilder builder = armBones();
    builder.tube(
        "Arm", {0, 0, 0}, {1, 0, 0}, 0.08f, rings,
        [](glm::vec3 at) {
            return Row{{at.x < 0.51f ? 1U : at.x < 0.91f ? 2U : 3U, 1}};
        },
        around);
    return builder.state();
}

TEST(Optimize, TurnsRigidBlocksIntoSmoothJointsAndKeepsTheLimbsOnTheirBones) {
    State state = blockedArm();
    EXPECT_THAT(run(state, {"optimize"}).summary, HasSubstr("stretch went from"));
    EXPECT_LT(distortionOf(state).stretch, 0.5f * distortionOf(blockedArm()).stretch);
    EXPECT_LT(distortionOf(state).crease, 0.5f * distortionOf(blockedArm()).crease);
    EXPECT_NEAR(shareOf(state, vertexNear(state, {0.5f, 0.08f, 0}), "lower"), 0.5f, 0.2f);
    EXPECT_GT(shareOf(state, vertexNear(state, {0.25f, 0.08f, 0}), "upper"), 0.98f);
}

TEST(Optimize, BlendsADenseMeshAsWidelyAsACoarseOne) {
    State coarse = blockedArm(100, 40);
    State dense = blockedArm(400, 160);
    for (State* state : {&coarse, &dense}) run(*state, {"optimize"});
    for (const float x : {0.44f, 0.47f, 0.54f, 0.57f}) {
        const auto lowerIn = [&](const State& state) {
            return shareOf(state, vertexNear(state, {x, 0.08f, 0}), "lower");
        };
        EXPECT_NEAR(lowerIn(dense), lowerIn(coarse), 0.1f) << x;
    }
}

TEST(Optimize, KeepsSymmetricWeightsSymmetricAndThenRests) {
    State state = humanoid();
    run(state, {"optimize"});
    EXPECT_GT(meanWeightDistance(state, humanoid()), 0.03);
    for (const char* step : {"mirror", "optimize"}) {
        State again = state;
        run(again, {step});
        EXPECT_LT(meanWeightDistance(state, again), step == std::string("mirror") ? 0.002 : 0.03) << step;
    }
}

TEST(Optimize, WithSymmetryReachesTheMirrorImageOfTheSelectionAndNoMore) {
    State state = humanoid();
    run(state, {"select bone=forearm.L", "optimize symmetry=on"});
    const std::vector<VertexId> changed = state.weights.differingFrom(humanoid().weights);
    const auto xOf = [&](VertexId vertex) { return state.rig->bindPositions[vertex].x; };
    ASSERT_THAT(changed, ::testing::Not(IsEmpty()));
    EXPECT_NEAR(xOf(std::ranges::min(changed, {}, xOf)), -xOf(std::ranges::max(changed, {}, xOf)), 0.02f);
    EXPECT_TRUE(std::ranges::all_of(changed, [&](VertexId vertex) { return std::abs(xOf(vertex)) > 0.2f; }));
}

TEST(Optimize, LeavesALoosePieceThatOneBoneCarriesAndTheBonesOfTheFace) {
    RigBuilder builder = arm();
    addBall(builder, "Stud", {0.5f, 0.09f, 0}, glm::vec3(0.015f));
    State state = builder.state();
    run(state, {"select mesh=Stud", "set bone=lower", "select none"});
    const State before = state;
    run(state, {"optimize"});
    EXPECT_GT(changedOn(before, state, "Arm"), 0U);
    EXPECT_EQ(changedOn(before, state, "Stud"), 0U);

    State face = withLips().state();
    run(face, {"optimize"});
    EXPECT_EQ(largestShareDifference(face, withLips().state()), 0);
}

TEST(Optimize, ItsBrushWorksUnderItselfAlone) {
    State state = blockedArm();
    run(state, {"stroke brush=optimize at=0.5,0.08,0 at=0.52,0.08,0 at=0.5,0.08,0 radius=200"});
    EXPECT_LT(distortionOf(state).stretch, 0.9f * distortionOf(blockedArm()).stretch);
    for (const VertexId vertex : state.weights.differingFrom(blockedArm().weights))
        ASSERT_LT(state.rig->bindPositions[vertex].x, 0.73f);
}

TEST(Optimize, CanBeCancelled) {
    State state = blockedArm();
    Progress progress;
    progress.cancel();
    EXPECT_FALSE(runStep(state, parseStep("optimize"), progress));
    EXPECT_EQ(largestShareDifference(state, blockedArm()), 0);
}

TEST(Joints, AFootThatHangsFromAControlGoesWithTheShin) {
    RigBuilder builder;
    const BoneId root = builder.bone("root", kNone, {});
    const BoneId foot = builder.bone("foot", root, {0, 0.1f, 0});
    const BoneId shin = builder.bone("shin", builder.bone("thigh", root, {0, 0.9f, 0}), {0, 0.5f, 0});
    builder.tube("Leg", {0, 0, 0}, {0, 0.9f, 0}, 0.06f, 18, [&](glm::vec3 at) {
        return Row{{at.y < 0.11f ? foot : at.y < 0.5f ? shin : BoneId(2), 1}};
    });
    const State state = builder.state();
    for (const Pose& pose : Joints(state.skin()).anyBends(3))
        EXPECT_NEAR(glm::distance(state.evaluate(pose)->head(foot), state.evaluate(pose)->head(shin)), 0.4f, 1e-4f);
}

TEST(Joints, AKneeBendsOnlyBackward) {
    State state = person().state();
    run(state, {"bind"});
    const BoneId shin = boneNamed(state, "shin.L");
    const BoneId foot = boneNamed(state, "foot.L");
    for (Pose pose : Joints(state.skin()).plausibleBends(4)) {
        std::erase_if(pose.offsets, [&](const auto& entry) { return entry.first != state.skeleton->bones[shin].node; });
        EXPECT_LT(state.evaluate(pose)->head(foot).z, -0.05f);
        EXPECT_NEAR(state.evaluate(pose)->head(foot).x, 0.1f, 0.01f);
    }
}

TEST(DistortionMap, ShowsAHardEdgeAndFollowsAnEdit) {
    State state = blockedArm();
    DistortionMap map;
    const VertexId elbow = vertexNear(state, {0.5f, 0.08f, 0});
    const float hard = map.of(state)[elbow];
    EXPECT_GT(hard, 0.8f);
    EXPECT_EQ(map.of(state)[vertexNear(state, {0.2f, 0.08f, 0})], 0);
    run(state, {"optimize"});
    EXPECT_LT(map.of(state)[elbow], 0.7f * hard);
}

}  // namespace
}  // namespace sinew::testing
