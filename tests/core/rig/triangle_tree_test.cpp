#include <semaphore>
#include <thread>

#include "core/base/parallel.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(TriangleTree, AnEmptyOneFindsNothing) {
    const State state = arm().state();
    const TriangleTree empty = state.rig->treeOfTriangles({});
    EXPECT_FALSE(empty.closest({}, {}, kInfinity).found());
    EXPECT_FALSE(empty.firstHit({}, kInfinity).found());
}

TEST(TriangleTree, IsWholeEvenIfTheLoopThatBuildsItFailsMeanwhile) {
    using namespace std::chrono_literals;
    const State state = arm().state();
    std::binary_semaphore begun(0);
    const auto fail = [&] {
        // With one thread, the two run in turn.
        std::ignore = begun.try_acquire_for(1s);
        throw Error("it was cancelled");
    };
    const auto build = [&] {
        begun.release();
        std::this_thread::sleep_for(50ms);
        state.assembly->treeOf(0);
    };
    EXPECT_EQ(refusalOf([&] { parallelBoth(build, fail); }), "it was cancelled");
    EXPECT_TRUE(state.assembly->treeOf(0).closest({}, {}, kInfinity).found());
}

}  // namespace
}  // namespace sinew::testing
