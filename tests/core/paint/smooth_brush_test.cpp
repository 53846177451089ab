#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

/// How far one dab spreads a hard edge through its middle: the weight that crosses it, per metre of edge.
float spreadByOneDab(int quads, float radiusMillimetres) {
    RigBuilder builder;
    builder.bone("paint", builder.bone("base", kNone, {}), {0.5f, 0, 0});
    builder.sheet(
        "Sheet", quads + 1, quads, [](float u, float v) { return glm::vec3(u, v, 0); },
        [](glm::vec3 at) { return Row{{at.x < 0.5f ? 0U : 1U, 1}}; });
    State state = builder.state();
    run(state, {Step{"stroke", {}}
                    .with("brush", "smooth")
                    .with("at", glm::vec3(0.5f, 0.5f, 0))
                    .with("radius", radiusMillimetres)
                    .text()});
    float crossed = 0;
    for (int column = 0; column <= quads / 2; ++column)
        crossed += shareOf(state, state.surface().vertexOf(0, uint32_t(quads / 2 * (quads + 2) + column)), "paint");
    return crossed / float(quads + 1);
}

TEST(SmoothBrush, DoesTheSameOnACoarseAndADenseMesh) {
    const float dense = spreadByOneDab(240, 400);
    EXPECT_GT(dense, 0.015f);
    for (const int quads : {30, 60, 120}) EXPECT_NEAR(spreadByOneDab(quads, 400), dense, 0.08f * dense) << quads;
}

TEST(SmoothBrush, GrowsSteadilyWithItsRadius) {
    // From 300 points to 5,000.
    float last = spreadByOneDab(100, 100);
    for (int step = 1; step <= 28; ++step) {
        const float now = spreadByOneDab(100, 100 * std::pow(1.05f, float(step)));
        EXPECT_THAT(now / last, ::testing::AllOf(::testing::Gt(1.0f), ::testing::Lt(1.08f))) << step;
        last = now;
    }
}

}  // namespace
}  // namespace sinew::testing
