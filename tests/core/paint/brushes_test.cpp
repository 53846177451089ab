#include "core/session/document.h"
#include "tests/core/fixtures.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(Brush, IsRoundWhateverWayTheEdgesRun) {
    State state = flatSheet();
    run(state, {"stroke bone=paint at=0.503,0.498,0 radius=200 falloff=linear"});
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        const float expected =
            std::max(0.0f, 1 - glm::distance(state.rig->bindPositions[vertex], {0.503f, 0.498f, 0}) / 0.2f);
        ASSERT_NEAR(shareOf(state, vertex, "paint"), expected, 0.01f);
    }
}

TEST(Brush, ReachesAlongTheSurfaceOrThroughTheAirAsAsked) {
    RigBuilder builder = arm(40, 24);
    builder.tube("Next finger", {0, 0.17f, 0}, {1, 0.17f, 0}, 0.08f, 40, armWeights, 24);
    const auto painted = [&](const std::string& reach, glm::vec3 where) {
        State state = builder.state();
        run(state, {"stroke bone=hand at=0.2,0,0.08 radius=200 falloff=constant reach=" + reach});
        return shareOf(state, vertexNear(state, where), "hand") > 0;
    };
    const glm::vec3 back(0.2f, 0, -0.08f);
    const glm::vec3 nextFinger(0.2f, 0.17f, 0.08f);
    EXPECT_TRUE(painted("surface", {0.35f, 0, 0.08f}));
    EXPECT_FALSE(painted("surface", back));
    EXPECT_FALSE(painted("surface", nextFinger));
    EXPECT_TRUE(painted("volume", back));
    EXPECT_TRUE(painted("volume", nextFinger));
    EXPECT_FALSE(painted("volume", {0.375f, 0, -0.08f}));
    EXPECT_TRUE(painted("projected", {0.375f, 0, -0.08f}));
}

TEST(Brush, ScrubbingPilesUpOnlyWithAccumulate) {
    for (const bool accumulates : {false, true}) {
        State state = flatSheet();
        run(state, {std::string(
                        "stroke brush=add bone=paint strength=0.2 at=0.5,0.5,0 at=0.5,0.5,0 at=0.5,0.5,0 accumulate=") +
                    (accumulates ? "on" : "off")});
        EXPECT_NEAR(paintAt(state, 0.5f, 0.5f), accumulates ? 0.6f : 0.2f, 1e-4f);
    }
}

TEST(Brush, EachKindDoesWhatItsNameSays) {
    const auto after = [](const std::string& arguments, float x) {
        State state = flatSheet([](glm::vec3 at) { return at.x; });
        run(state, {"stroke bone=paint falloff=constant radius=155 " + arguments + " at=0.5,0.5,0"});
        return paintAt(state, x, 0.5f);
    };
    EXPECT_NEAR(after("brush=draw weight=0.2 strength=0.5", 0.6f), 0.4f, 1e-4f);
    EXPECT_NEAR(after("brush=add weight=0.2 pressure=0.5", 0.6f), 0.7f, 1e-4f);
    EXPECT_NEAR(after("brush=subtract weight=0.2", 0.6f), 0.4f, 1e-4f);
    EXPECT_NEAR(after("brush=scale factor=1.5", 0.6f), 0.9f, 1e-4f);
    EXPECT_NEAR(after("brush=average", 0.6f), 0.5f, 1e-3f);
    EXPECT_NEAR(after("brush=sharpen", 0.6f), 0.62f, 1e-3f);
    EXPECT_NEAR(after("brush=smear at=0.45,0.5,0", 0.6f), 0.55f, 1e-3f);
    EXPECT_NEAR(after("brush=smooth", 0.6f), 0.6f, 1e-4f);
}

TEST(Brush, GradientsFadeAlongTheirLineOrFromTheirCentre) {
    State linear = flatSheet();
    run(linear, {"gradient bone=paint from=0.2,0,0 to=0.6,0,0 falloff=linear"});
    EXPECT_THAT((std::vector{paintAt(linear, 0.1f, 0.9f), paintAt(linear, 0.3f, 0.9f), paintAt(linear, 0.7f, 0.9f)}),
                Pointwise(FloatNear(1e-4f), {1.0f, 0.75f, 0.0f}));
    State radial = flatSheet();
    run(radial, {"gradient bone=paint shape=radial from=0.5,0.5,0 to=0.9,0.5,0 falloff=linear"});
    EXPECT_NEAR(paintAt(radial, 0.5f, 0.2f), 0.25f, 1e-4f);
}

}  // namespace
}  // namespace sinew::testing
