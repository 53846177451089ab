#include "tests/core/testing.h"
#include "tests/support/assemblies.h"

namespace sinew::testing {
namespace {

TEST(Seams, UnweldPartsCopiesAndWeldJoinsThemAtTheirMean) {
    State state = arm().state();
    const auto handAt = [&](uint32_t number) { return shareOf(state, state.surface().vertexOf(0, number), "hand"); };
    run(state, {"select vertices=13", "unweld", "set bone=hand weight=0.5"});
    EXPECT_EQ(handAt(25), 0);
    run(state, {"select none", "weld-seams"});
    EXPECT_EQ(handAt(25), 0.25f);
    run(state, {"select vertices=13", "set bone=hand weight=0.75"});
    EXPECT_EQ(handAt(25), 0.75f);
}

TEST(Seams, WeldClosesASeamWhoseOneSideHasAFaintBone) {
    State state = arm().state();
    run(state, {"select vertices=13", "unweld", "set bone=hand weight=0.00005", "select none"});
    EXPECT_THAT(run(state, {"weld-seams"}).warnings, IsEmpty());
    EXPECT_EQ(largestDifference(state.weights[state.surface().vertexOf(0, 13)],
                                state.weights[state.surface().vertexOf(0, 25)]),
              0);
}

/// Two halves of an arm that meet at the elbow, where the second's weights are off by a 255th.
State splitArm() {
    RigBuilder builder = armBones();
    builder.tube("Upper", {0, 0, 0}, {0.5f, 0, 0}, 0.08f, 7, armWeights);
    builder.tube("Lower", {0.5f, 0, 0}, {1, 0, 0}, 0.08f, 20,
                 [](glm::vec3 at) { return at.x > 0.5f ? armWeights(at) : Row{{1, 0.504f}, {2, 0.496f}}; });
    return builder.state();
}

float gapAtElbow(const State& state) {
    return largestDifference(state.weights[state.surface().vertexOf(0, 7 * 13 + 3)],
                             state.weights[state.surface().vertexOf(1, 3)]);
}

TEST(Seams, WhoseSidesDifferByRoundingStayShut) {
    State state = splitArm();
    run(state, {"select mesh=Lower", "set bone=hand weight=0.3", "select none", "smooth iterations=3"});
    EXPECT_EQ(gapAtElbow(state), 0);
}

TEST(Seams, WithAHiddenOrLockedSideAreHeld) {
    for (const auto& steps : {std::vector<std::string>{"select mesh=Upper", "hide"}, {"lock mesh=Upper"}}) {
        State state = splitArm();
        run(state, steps);
        EXPECT_THAT(run(state, {"select mesh=Lower", "set bone=hand"}).warnings, ::testing::SizeIs(1)) << steps.back();
        EXPECT_EQ(changedOn(splitArm(), state, "Upper"), 0U);
        EXPECT_EQ(gapAtElbow(state), gapAtElbow(splitArm()));
        EXPECT_EQ(shareOf(state, state.surface().vertexOf(1, 16), "hand"), 1);
    }
}

TEST(Seams, SurfacesThatLieOnEachOtherAreNoSeamEvenIfWornTogether) {
    State state = withOutfits().state();
    run(state, {"arrange as=always-worn mesh=Tunic mesh=Armour", "select mesh=Armour", "set bone=hips"});
    EXPECT_EQ(changedOn(withOutfits().state(), state, "Tunic"), 0U);
}

TEST(Seams, LipsAreWeldedOnlyWhereTheyAreSelected) {
    State state = withLips().state();
    run(state, {"select all", "weld-seams", "select vertices=49", "set bone=jaw weight=0.9"});
    EXPECT_NEAR(shareOf(state, state.surface().vertexOf(0, 60), "jaw"), 0.9f, 1e-6f);
}

TEST(Seams, JoinABorderToTheRimOfACappedPiece) {
    RigBuilder builder = armBones();
    builder.tube("Upper", {0, 0, 0}, {0.5f, 0, 0}, 0.08f, 7, armWeights);
    builder.sheet(
        "Lower", 12, 11,
        [](float u, float v) {
            // Its first row of quads is the cap.
            const float angle = glm::radians(360 * (u < 1 ? u : 0));
            const float radius = v == 0 ? 0.01f : 0.08f;
            return glm::vec3(0.5f + 0.55f * std::max(v - 1 / 11.0f, 0.0f), radius * std::cos(angle),
                             radius * std::sin(angle));
        },
        armWeights);
    State state = builder.state();
    run(state, {"select mesh=Lower", "set bone=hand"});
    EXPECT_EQ(shareOf(state, state.surface().vertexOf(0, 7 * 13 + 3), "hand"), 1);
}

}  // namespace
}  // namespace sinew::testing
