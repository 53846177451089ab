#include "core/session/document.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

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

}  // namespace
}  // namespace sinew::testing
