#include "tests/core/fixtures.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(BetweenBones, WeightGoesWhereItIsSent) {
    EXPECT_THAT(squareAfter({0.5f, 0.4f, 0.1f}, {"move-weight from=B to=C amount=0.5"}), closeTo({0.5f, 0.2f, 0.3f}));
    EXPECT_THAT(squareAfter({0.6f, 0.4f, 0}, {"swap-weights bone=C with=A"}), closeTo({0, 0.4f, 0.6f}));
    EXPECT_THAT(squareAfter({0.3f, 0.6f, 0.1f}, {"remove-influence bone=B"}), closeTo({0.75f, 0, 0.25f}));
    EXPECT_THAT(squareAfter({0.3f, 0.6f, 0.1f}, {"remove-influence bone=B to=parent"}), closeTo({0.9f, 0, 0.1f}));
    EXPECT_THAT(squareAfter({0, 1, 0}, {"remove-influence bone=B"}), closeTo({1, 0, 0}));
}

TEST(BetweenBones, ATwistChainSharesALimbByDistance) {
    State state = arm().state();
    run(state, {"set bone=upper weight=1", "spread-twist bone=upper bone=lower"});
    EXPECT_NEAR(shareOf(state, vertexNear(state, {0.125f, 0, 0.08f}), "lower"), 0.25f, 1e-5f);
}

}  // namespace
}  // namespace sinew::testing
