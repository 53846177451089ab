#pragma once

#include "tests/core/testing.h"
#include "tests/support/examples.h"
#include "tests/support/fbx_samples.h"

namespace sinew::testing {

/// A square metre in 1 cm quads, on the bone "base", with "paint" rising along x as `weight` says.
inline State flatSheet(float (*weight)(glm::vec3) = [](glm::vec3) { return 0.0f; }) {
    RigBuilder builder;
    builder.bone("paint", builder.bone("base", kNone, {}), {0.5f, 0, 0});
    builder.sheet(
        "Sheet", 100, 100, [](float u, float v) { return glm::vec3(u, v, 0); },
        [&](glm::vec3 at) { return Row{{0, 1 - weight(at)}, {1, weight(at)}}; });
    return builder.state();
}

inline float paintAt(const State& state, float x, float y) {
    return shareOf(state, vertexNear(state, {x, y, 0}), "paint");
}

inline constexpr uint32_t kElbow = 20 * 13 + 3;

/// The arm, bent, with too much of the lower arm on one vertex at the elbow.
inline State bumpyArm() {
    State state = arm().state();
    plant(state, state.surface().vertexOf(0, kElbow), {{1, 0.2f}, {2, 0.8f}});
    run(state, {"pose bone=lower rotate=0,50,60"});
    return state;
}

inline std::vector<std::string> keepsakes() {
    return {"add-mask name=Edge",
            "select vertices=4-7",
            "set bone=Edge weight=0.5",
            "save-selection name=End",
            "options auto-normalize=off sink=Upper limit=3",
            "set bone=Lower weight=0.25",
            "select vertices=0,1",
            "set bone=Tip weight=0.5",
            "deform bone=Tip enabled=off",
            "lock bone=Lower",
            "options mask=Edge",
            "pose clip=Bend time=0.5",
            "pose bone=Tip move=0,7,0",
            "save-pose name=Half",
            "pair-bones bone=Upper with=Lower"};
}

inline void expectKeepsakes(State state) {
    const auto stored = [&](uint32_t number, const char* bone) {
        return weightIn(state.weights[state.surface().vertexOf(0, number)], boneNamed(state, bone));
    };
    EXPECT_EQ(stored(5, "Lower"), 0.25f);
    EXPECT_EQ(state.masks[0].values[state.surface().vertexOf(0, 5)], 0.5f);
    EXPECT_EQ(stored(1, "Tip"), 0.5f);
    const Rules expected{{{.opposite = 1}, {.locked = true, .opposite = 0}, {.deforms = false}}, false, 0, 3, 0};
    EXPECT_TRUE(state.rules == expected);
    run(state, {"select saved=End", "pose saved=Half"});
    EXPECT_EQ(state.selection.count(), 4U);
    EXPECT_EQ(state.pose.base.seconds, 0.5);
    EXPECT_EQ(state.pose.offsetOf(state.skeleton->bones[2].node).translation.y, 7);
}

inline std::vector<float> squareAfter(std::vector<float> weights, const std::vector<std::string>& steps) {
    State state = WorkedExample{.before = std::move(weights)}.rig().state();
    run(state, steps);
    return storedAt(state, 0);
}

inline auto closeTo(const std::vector<float>& weights) { return Pointwise(FloatNear(1e-5f), weights); }

}  // namespace sinew::testing
