#include "tests/core/fixtures.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

/// Base is A .6, B .4.
class Layers : public ::testing::Test {
protected:
    std::vector<float> after(const std::vector<std::string>& steps) {
        run(state, steps);
        return storedAt(state, 0);
    }
    float coverage() const { return state.stack.layers.at(state.stack.active).coverage[0]; }

    State state = WorkedExample{.before = {0.6f, 0.4f, 0}}.rig().state();
};

TEST_F(Layers, GiveTheManualsExamples) {
    EXPECT_THAT(after({"add-layer name=Top"}), closeTo({0.6f, 0.4f, 0}));
    EXPECT_THAT(after({"set bone=C weight=1"}), closeTo({0, 0, 1}));
    EXPECT_THAT(after({"layer name=Top opacity=0.25"}), closeTo({0.45f, 0.3f, 0.25f}));
    EXPECT_THAT(after({"use-layer name=Base", "set bone=B weight=1"}), closeTo({0, 0.75f, 0.25f}));
    EXPECT_THAT(after({"layer name=Top enabled=off"}), closeTo({0, 1, 0}));
    EXPECT_THAT(after({"layer name=Top enabled=on", "use-layer name=Top", "flood brush=erase"}), closeTo({0, 1, 0}));
}

TEST_F(Layers, KeepALockedShareInTheComposite) {
    EXPECT_THAT(after({"lock bone=A", "add-layer name=Top", "set bone=C weight=1", "layer name=Top opacity=0.5"}),
                closeTo({0.6f, 0.2f, 0.2f}));
}

TEST_F(Layers, HoldBackAnEditThatWouldMoveALockThroughTheLimit) {
    run(state, {"options limit=2", "lock bone=A", "add-layer name=Top", "layer opacity=0.5"});
    EXPECT_THAT(run(state, {"set bone=C weight=1"}).warnings, Contains(HasSubstr("a locked share would change")));
    EXPECT_THAT(after({}), closeTo({0.6f, 0.4f, 0}));
}

TEST_F(Layers, OwnWhatWasTouchedAsStronglyAsItWasTouched) {
    EXPECT_THAT(after({"add-layer", "flood bone=C strength=0.5"}), closeTo({0.3f, 0.2f, 0.5f}));
    EXPECT_NEAR(coverage(), 0.5f, 1e-6f);
    run(state, {"flood bone=C weight=0.5 strength=0.5", "normalize", "prune", "limit"});
    EXPECT_NEAR(coverage(), 0.75f, 1e-6f);
    run(state, {"flood brush=erase strength=0.2"});
    EXPECT_NEAR(coverage(), 0.6f, 1e-6f);
    // No A may show through.
    EXPECT_EQ(after({"flood brush=subtract bone=A weight=10 strength=0.1"})[0], 0);
    EXPECT_EQ(coverage(), 1);
}

TEST_F(Layers, ArePaintedAsIfTheirOpacityAndMaskWereOne) {
    EXPECT_THAT(after({"add-layer name=Top", "layer opacity=0.5", "add-layer-mask", "set bone=\"Top mask\" weight=0.5",
                       "set bone=C weight=1"}),
                closeTo({0.45f, 0.3f, 0.25f}));
    EXPECT_THAT(after({"remove-mask name=\"Top mask\""}), closeTo({0.3f, 0.2f, 0.5f}));
}

TEST_F(Layers, MoveMergeAndFlattenWithoutSurprises) {
    EXPECT_THAT(after({"add-layer name=X", "set bone=C", "layer opacity=0.5", "add-layer name=Y", "set bone=B",
                       "layer opacity=0.5"}),
                closeTo({0.15f, 0.6f, 0.25f}));
    EXPECT_THAT(after({"layer name=X solo=on"}), closeTo({0.3f, 0.2f, 0.5f}));
    const std::vector<float> swapped{0.15f, 0.35f, 0.5f};
    EXPECT_THAT(after({"layer solo=off", "move-layer name=Y above=Base"}), closeTo(swapped));
    EXPECT_THAT(state.stack.names(), ElementsAre("Base", "Y", "X"));
    EXPECT_EQ(state.stack.active, 1U);
    EXPECT_THAT(after({"merge-layer-down name=X"}), closeTo(swapped));
    EXPECT_THAT(after({"duplicate-layer", "remove-layer", "flatten-layers"}), closeTo(swapped));
    EXPECT_TRUE(state.stack.isFlat());
    EXPECT_THAT(refusalOf(state, {"remove-layer name=Base"}), HasSubstr("Base is always at the bottom"));
}

TEST_F(Layers, TakeAnOperationsResultToBeFaded) {
    EXPECT_THAT(after({"move-weight from=B to=C new-layer=on", "layer opacity=0.25"}), closeTo({0.6f, 0.3f, 0.1f}));
}

TEST_F(Layers, LetACleanUpKeepItsPromiseForTheComposite) {
    run(state, {"add-layer name=Top", "set bone=C", "layer opacity=0.25", "use-layer name=Base"});
    EXPECT_THAT(after({"limit max=2 method=drop"}), closeTo({0.6f, 0.4f, 0}));
    EXPECT_THAT(state.stack.names(), ElementsAre("Base", "Top", "Clean-up"));
}

TEST(MirroringLayer, FollowsOnTheOtherSideWhicheverIsPainted) {
    State state = humanoid();
    run(state, {"mirror", "add-layer", "select bone=forearm.R", "add bone=hand.R weight=0.5", "select none",
                "layer mirror=on"});
    const glm::vec3 knee = state.skeleton->bindHead(boneNamed(state, "shin.L"));
    run(state, {Step{"stroke", {}}.with("bone", "foot.L").with("at", knee).with("radius", 150).text()});
    EXPECT_GT(shareOf(state, vertexNear(state, knee * glm::vec3(-1, 1, 1)), "foot.R"), 0.3f);
    State mirrored = state;
    run(mirrored, {"flatten-layers", "mirror"});
    EXPECT_LT(largestShareDifference(state, mirrored), 1e-3f);
    EXPECT_GT(shareOf(state, vertexNear(state, state.skeleton->bindHead(boneNamed(state, "forearm.L"))), "hand.L"),
              0.4f);
}

TEST(LayerMemory, FollowsWhatIsCovered) {
    State state = arm(2000, 50).state();
    run(state, {"add-layer"});
    const LayerStack empty = state.stack;
    run(state, {"select vertices=500", "set bone=hand"});
    EXPECT_LT(state.stack.bytesBeyond(empty),
              state.weights.pages.bytesBeyond(Weights(state.weights.size()).pages) / 10);
}

}  // namespace
}  // namespace sinew::testing
