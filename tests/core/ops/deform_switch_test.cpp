#include "tests/core/testing.h"
#include "tests/support/examples.h"

namespace sinew::testing {
namespace {

TEST(DeformSwitch, OffAndOnAgainChangesNothingInAnyOrder) {
    for (const auto& [first, second] : {std::pair("lower", "upper"), {"upper", "lower"}}) {
        State state = arm().state();
        run(state, {"options sink=lower limit=1", "deform bone=lower enabled=off", "deform bone=upper enabled=off",
                    std::string("deform bone=") + first, std::string("deform bone=") + second});
        EXPECT_TRUE(state.weights.sameValuesAs(arm().state().weights)) << first;
        EXPECT_EQ(state.rules.sink, boneNamed(state, "lower"));
        EXPECT_THAT(state.standIns.weighted(), IsEmpty());
    }
}

TEST(DeformSwitch, OnAgainRestoresAcrossASaveButKeepsWhatWasEditedMeanwhile) {
    const TemporaryFolder folder;
    Model model = modelOf(arm().glb());
    // Rings 29 and 30 are on the lower arm alone.
    run(model.state, {"deform bone=lower enabled=off", "select vertices=380", "set bone=hand weight=0.5"});
    save(model, folder / "off.glb");
    State state = open(folder / "off.glb").state;
    run(state, {"deform bone=lower"});
    EXPECT_THAT(storedAt(state, state.surface().vertexOf(0, 395)), ElementsAre(0, 0, 1, 0));
    EXPECT_THAT(storedAt(state, state.surface().vertexOf(0, 380)), ElementsAre(0, 0.5f, 1, 0.5f));
}

TEST(Deform, OffAndOnAgainKeepsEvenAFaintWeight) {
    State state = arm().state();
    plant(state, 0, {{2, 5e-6f}});
    run(state, {"deform bone=lower enabled=off", "deform bone=lower enabled=on"});
    EXPECT_EQ(shareOf(state, 0, "lower"), 1);
}

}  // namespace
}  // namespace sinew::testing
