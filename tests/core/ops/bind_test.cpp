#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(Bind, WeightsEveryVertexWithoutLeakingBetweenFingersOrLegs) {
    State state = humanoid();
    state.weights = Weights(state.weights.size());
    run(state, {"bind"});
    EXPECT_LT(meanWeightDistance(state, humanoid()), 0.5);
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        ASSERT_FALSE(state.weights[vertex].empty());
        if (shareOf(humanoid(), vertex, "index2.L") > 0.5f) EXPECT_EQ(shareOf(state, vertex, "middle2.L"), 0);
        if (shareOf(humanoid(), vertex, "thigh_twist.L") > 0.5f) EXPECT_EQ(shareOf(state, vertex, "thigh_twist.R"), 0);
    }
}

TEST(Bind, KeepsASmallLoosePieceRigidAndSavingAddsItsSkin) {
    RigBuilder builder = arm();
    builder.tube("Button", {0.49f, 0.1f, 0}, {0.51f, 0.1f, 0}, 0.005f, 2, {});
    Model model = modelOf(builder.glb());
    run(model.state, {"select mesh=Button", "bind"});
    const TemporaryFolder folder;
    EXPECT_THAT(save(model, folder / "out.glb").notes, ElementsAre("\"Button\" was given a skin."));
    const State saved = open(folder / "out.glb").state;
    const Range button = saved.surface().meshes[1].vertices;
    EXPECT_GT(shareOf(saved, button.begin, "lower"), 0.1f);
    for (VertexId vertex = button.begin; vertex < button.end; ++vertex)
        EXPECT_EQ(largestDifference(saved.weights[vertex], saved.weights[button.begin]), 0);
}

}  // namespace
}  // namespace sinew::testing
