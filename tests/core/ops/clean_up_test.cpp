#include "core/solve/fit/pose_set.h"
#include "tests/core/fixtures.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(CleanUp, GivesTheNumbersThatItsNamesPromise) {
    EXPECT_THAT(squareAfter({0.2f, 0.6f}, {"options auto-normalize=off", "normalize"}), closeTo({0.25f, 0.75f}));
    EXPECT_THAT(squareAfter({0.76f, 0.19f, 0.05f}, {"prune below=0.1"}), closeTo({0.8f, 0.2f, 0}));
    EXPECT_THAT(squareAfter({0.76f, 0.19f, 0.05f}, {"lock bone=C", "prune below=1"}), closeTo({0.95f, 0, 0.05f}));
    EXPECT_THAT(squareAfter({0.1f, 0.45f, 0.15f, 0.3f}, {"limit max=2 method=drop"}), closeTo({0, 0.6f, 0, 0.4f}));
    EXPECT_THAT(squareAfter({0.34f, 0.33f, 0.33f}, {"quantize steps=10"}), closeTo({0.4f, 0.3f, 0.3f}));
    EXPECT_THAT(squareAfter({0.6f, 0.4f}, {"levels bone=B low=0.2 high=0.6"}), closeTo({0.5f, 0.5f}));
    EXPECT_THAT(squareAfter({0.6f, 0.3f, 0.1f}, {"invert bone=A"}), closeTo({0.4f, 0.45f, 0.15f}));
}

TEST(Limit, RefittingMovesTheMeshLessThanDropping) {
    State dropped = humanoid();
    State refitted = humanoid();
    run(dropped, {"limit max=2 method=drop"});
    EXPECT_THAT(run(refitted, {"limit max=2"}).summary, HasSubstr("the largest change is"));
    const std::vector<VertexId> cut = dropped.weights.differingFrom(humanoid().weights);
    std::vector<Pose> poses;
    for (uint32_t seed = 77; seed < 87; ++seed) poses.push_back(bendEveryJoint(*dropped.skeleton, seed, 45));
    EXPECT_LT(meanDistance(humanoid(), refitted, cut, poses), meanDistance(humanoid(), dropped, cut, poses));
    for (const VertexId vertex : cut) ASSERT_LE(refitted.weights[vertex].size(), 2U);
}

TEST(Limit, RefittingKeepsTheBoneThatNoOtherCanStandInFor) {
    // B and its still child move as one, so dropping the smallest, A, is the worst choice.
    EXPECT_THAT(
        squareAfter({0.2f, 0.8f}, {"add-sink-bone parent=B", "move-weight from=B to=Sink amount=0.4", "limit max=2"}),
        Pointwise(FloatNear(0.002f), {0.2f, 0.8f, 0.0f}));
}

}  // namespace
}  // namespace sinew::testing
