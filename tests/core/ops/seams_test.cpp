#include "tests/core/testing.h"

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

}  // namespace
}  // namespace sinew::testing
