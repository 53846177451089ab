#include "tests/core/testing.h"
#include "tests/support/clothes.h"
#include "tests/support/examples.h"
#include "tests/support/fbx_samples.h"

namespace sinew::testing {
namespace {

TEST(Transfer, DressesLooseClothesWithoutTakingTheOtherLeg) {
    State state = dressedLegs();
    const Report report = run(state, {R"(transfer mesh=Trunk mesh="Leg L" mesh="Leg R" select-filled=on)"});
    EXPECT_EQ(wrongLegShare(state), 0);
    EXPECT_THAT(report.warnings, IsEmpty());
    EXPECT_THAT(largestStep(state, "Skirt"), FloatNear(0.13f, 0.12f));
    EXPECT_GT(state.selection.count(), 0U);
    EXPECT_THAT(report.summary, HasSubstr(std::to_string(state.selection.count()) + " filled in"));
}

TEST(Transfer, GoesByOrderOrClosestPointAndMapsRenamedBones) {
    const TemporaryFolder folder;
    writeFile(folder / "old.glb", replaced(replaced(arm().glb(), "lower", "elbow"), "upper", "a:UPP"));
    const std::string step = withFile("transfer", "from", folder / "old.glb") + " rename=a:UPP to=upper";
    for (const int rings : {40, 57}) {
        State state = modelOf(arm(rings).glb()).state;
        const State right = state;
        EXPECT_THAT(run(state, {step + " rename=elbow to=none"}).warnings,
                    ElementsAre(HasSubstr("No bone here matches \"elbow\"")));
        EXPECT_THAT(run(state, {step}).warnings, ElementsAre(HasSubstr("1 bone has no namesake")));
        const Report report = run(state, {step + " rename=elbow to=lower"});
        EXPECT_THAT(report.summary, HasSubstr(rings == 40 ? "533 taken by vertex order" : "754 matched"));
        EXPECT_LT(largestShareDifference(state, right), rings == 40 ? 1e-6f : 0.02f);
    }
}

}  // namespace
}  // namespace sinew::testing
