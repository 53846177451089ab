#include "core/session/document.h"
#include "tests/core/fixtures.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(Selection, StepsChooseWhatTheyName) {
    const auto count = [](const std::vector<std::string>& steps) {
        State state = arm(10).state();
        run(state, steps);
        return state.selection.count();
    };
    EXPECT_EQ(count({"select vertices=0,5,10-20"}), 13U);
    EXPECT_EQ(count({"select vertices=70", "select grow"}), 9U);
    EXPECT_EQ(count({"select vertices=70", "select grow", "select shrink"}), 1U);
    EXPECT_EQ(count({"select vertices=70", "select invert"}), 142U);
    EXPECT_EQ(count({"select vertices=70,71", "select loop"}), 13U);
    EXPECT_EQ(count({"select vertices=70,83", "select loop"}), 11U);
    EXPECT_EQ(count({"select bone=hand"}), 26U);
    EXPECT_EQ(count({"select bone=lower", "select bone=upper mode=intersect"}), 39U);
    EXPECT_EQ(count({"select material=\"Arm paint\"", "select bone=hand mode=subtract"}), 117U);
    EXPECT_EQ(count({"select vertices=65-77", "hide", "select vertices=0", "select linked"}), 65U);
    EXPECT_EQ(count({"select bone=hand", "isolate", "select all"}), 26U);
    EXPECT_EQ(count({"select bone=hand", "save-selection name=H", "hide", "reveal", "select saved=H"}), 26U);
}

TEST(Selection, OneThatMatchesNothingIsRefusedSoThatTheNextStepCannotFloodEverything) {
    EXPECT_THAT(refusalOf(arm().state(), {"select bone=root"}), HasSubstr("nothing selected"));
}

TEST(Selection, ItsSoftEdgeFadesAnEditAlongTheSurface) {
    State state = flatSheet();
    run(state, {"soft-edge width=100", "select vertices=5100", "set bone=paint weight=1"});
    EXPECT_EQ(paintAt(state, 0.5f, 0.5f), 1);
    EXPECT_NEAR(paintAt(state, 0.53f, 0.54f), 0.5f, 0.02f);
    EXPECT_EQ(paintAt(state, 0.62f, 0.5f), 0);
}

}  // namespace
}  // namespace sinew::testing
