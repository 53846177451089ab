#include "core/session/document.h"
#include "tests/core/fixtures.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

float stepAtHalf(glm::vec3 at) { return at.x < 0.505f ? 0 : 1; }

TEST(Smooth, MovesHalfWayToTheNeighboursMeanAndBringsInBonesOnlyIfAllowed) {
    State state = flatSheet(stepAtHalf);
    run(state, {"smooth new-bones=off"});
    EXPECT_EQ(paintAt(state, 0.5f, 0.5f), 0);
    run(state, {"smooth"});
    EXPECT_EQ(paintAt(state, 0.5f, 0.5f), 0.125f);
    EXPECT_EQ(paintAt(state, 0.51f, 0.5f), 0.875f);
}

}  // namespace
}  // namespace sinew::testing
