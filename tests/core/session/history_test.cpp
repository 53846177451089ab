#include "core/session/document.h"
#include "tests/core/fixtures.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(History, KeepsToItsBudgetAndCostsWhatWasTouched) {
    History history(1 << 20);
    State state = flatSheet();
    const State start = state;
    run(state, {"select vertices=5100", "set bone=paint weight=1", "select none"});
    history.record("small", start, state);
    EXPECT_LT(history.bytes(), 20000U);
    for (int edit = 0; edit < 20; ++edit) {
        const State before = state;
        run(state, {"add bone=paint weight=0.01"});
        history.record("large", before, state);
    }
    EXPECT_LE(history.bytes(), 1U << 20);
    EXPECT_LT(history.size(), 20U);
}

TEST(History, UndoingAnEditLeavesTheTimelineWhereItIs) {
    Document document(humanoid());
    run(document.draft(), {"smooth"});
    document.commit("Smooth");
    document.setPoseBase({PoseBase::Kind::Clip, 0, 1});
    document.undo();
    EXPECT_EQ(document.state().pose.base.seconds, 1);
    EXPECT_FALSE(document.isModified());
}

}  // namespace
}  // namespace sinew::testing
