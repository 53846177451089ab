#include "tests/core/testing.h"
#include "tests/support/examples.h"

namespace sinew::testing {
namespace {

TEST(Mirror, RestoresASideInAnyPoseAndFromASelectionOnEitherSide) {
    for (const char* selection :
         {"select none", "select bone=forearm.L", "select bone=head bone=forearm.L bone=forearm.R"}) {
        State state = humanoid();
        run(state, {"select bone=forearm.R", "set bone=head weight=0.7", "pose clip=0 time=1", selection, "mirror"});
        EXPECT_LT(largestShareDifference(state, humanoid()), 1e-3f) << selection;
    }
}

TEST(Mirror, FlipSwapsTheSidesAndTheCentreLineEndsSymmetric) {
    State state = humanoid();
    run(state, {"set bone=hand.L weight=0.5", "mirror from=flip"});
    EXPECT_NEAR(shareOf(state, 0, "hand.R"), 0.5f, 1e-5f);
    run(state, {"mirror"});
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        if (std::abs(state.rig->bindPositions[vertex].x) > 1e-6f) continue;
        ASSERT_NEAR(shareOf(state, vertex, "hand.L"), shareOf(state, vertex, "hand.R"), 1e-6f);
    }
}

TEST(Mirror, CrossesMeshesAndPairsBonesByPositionOrAsTold) {
    RigBuilder builder;
    const BoneId root = builder.bone("root", kNone, {});
    builder.bone("this", root, {0.2f, 0, 0});
    builder.bone("that", root, {-0.2f, 0, 0});
    builder.bone("another", root, {0, 0.5f, 0});
    builder.tube("One", {0.2f, 0, 0}, {1, 0, 0}, 0.1f, 8, [](glm::vec3) { return Row{{1, 1}}; });
    builder.tube("Other", {-1, 0, 0}, {-0.2f, 0, 0}, 0.1f, 5, [](glm::vec3) { return Row{{0, 1}}; }, 9);
    State state = builder.state();
    run(state, {"mirror"});
    EXPECT_EQ(shareOf(state, state.surface().vertexOf(1, 20), "that"), 1);
    run(state, {"pair-bones bone=this with=another", "mirror"});
    EXPECT_EQ(shareOf(state, state.surface().vertexOf(1, 20), "another"), 1);
}

}  // namespace
}  // namespace sinew::testing
