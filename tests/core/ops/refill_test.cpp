#include "tests/core/testing.h"
#include "tests/support/examples.h"

namespace sinew::testing {
namespace {

TEST(Refill, HealAndHammerRestoreAWipedBand) {
    for (const auto& [step, tolerance] : {std::pair("heal", 0.02f), std::pair("hammer", 0.11f)}) {
        State state = arm().state();
        run(state, {"select vertices=247-285", "set bone=hand weight=1", step});
        EXPECT_LT(largestShareDifference(state, arm().state()), tolerance) << step;
    }
}

TEST(Refill, MakeRigidCopyAndPasteGiveOneRowThroughout) {
    State state = arm().state();
    run(state, {"select vertices=247-285", "make-rigid", "copy-weights", "select vertices=3", "paste-weights"});
    for (const uint32_t number : {3, 250, 280})
        EXPECT_NEAR(shareOf(state, state.surface().vertexOf(0, number), "lower"), 0.5f, 1e-5f);
}

}  // namespace
}  // namespace sinew::testing
