#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(TriangleTree, AnEmptyOneFindsNothing) {
    const State state = arm().state();
    const TriangleTree empty = state.rig->treeOfTriangles({});
    EXPECT_FALSE(empty.closest({}, {}, kInfinity).found());
    EXPECT_FALSE(empty.firstHit({}, kInfinity).found());
}

}  // namespace
}  // namespace sinew::testing
