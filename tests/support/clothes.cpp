#include "tests/support/clothes.h"

#include <numbers>

#include "tests/support/assemblies.h"

namespace sinew::testing {
namespace {

Range verticesOf(const State& state, const std::string& mesh) {
    return state.surface().meshes[meshNamed(state, mesh)].vertices;
}

}  // namespace

State dressedLegs() {
    RigBuilder builder;
    const BoneId hips = builder.bone("hips", kNone, {0, 1, 0});
    for (const auto& [side, x] : {std::pair("L", 0.09f), std::pair("R", -0.09f)}) {
        builder.bone(std::string("shin.") + side, builder.bone(std::string("thigh.") + side, hips, {x, 0.9f, 0}),
                     {x, 0.5f, 0});
    }
    builder.tube("Trunk", {0, 0.95f, 0}, {0, 1.6f, 0}, 0.16f, 12, [&](glm::vec3) { return Row{{hips, 1}}; }, 24);
    for (const auto& [side, x] : {std::pair("L", 0.09f), std::pair("R", -0.09f)}) {
        const BoneId thigh = x > 0 ? 1 : 3;
        builder.tube(
            std::string("Leg ") + side, {x, 0, 0}, {x, 0.95f, 0}, 0.06f, 38,
            [&](glm::vec3 at) {
                const float above = glm::smoothstep(0.75f, 0.95f, at.y);
                const float below = 1 - glm::smoothstep(0.4f, 0.6f, at.y);
                Row row{{hips, above}, {thigh, 1 - above - below}, {thigh + 1, below}};
                dropZeros(row);
                return row;
            },
            24);
        // So loose that its inner side is nearer to the other leg than to its own.
        builder.tube(std::string("Trousers ") + side, {x, 0.05f, 0}, {x, 0.85f, 0}, 0.105f, 32, {}, 32);
    }
    builder.sheet("Skirt", 64, 24,
                  [](float u, float v) {
                      const float angle = -2 * std::numbers::pi_v<float> * (u < 1 ? u : 0);
                      const float radius = glm::mix(0.32f, 0.17f, v);
                      return glm::vec3(radius * std::cos(angle), glm::mix(0.45f, 1.05f, v),
                                       0.8f * radius * std::sin(angle));
                  },
                  {});
    return builder.state();
}

float wrongLegShare(const State& state) {
    float largest = 0;
    for (const auto& [own, other] : {std::pair("L", "R"), std::pair("R", "L")}) {
        const Range range = verticesOf(state, std::string("Trousers ") + own);
        for (VertexId vertex = range.begin; vertex < range.end; ++vertex) {
            largest = std::max(largest, shareOf(state, vertex, std::string("thigh.") + other) +
                                            shareOf(state, vertex, std::string("shin.") + other));
        }
    }
    return largest;
}

float largestStep(const State& state, const std::string& mesh) {
    float largest = 0;
    const Range range = verticesOf(state, mesh);
    for (VertexId vertex = range.begin; vertex < range.end; ++vertex) {
        for (const VertexId nearby : state.topology->neighbours[vertex])
            largest = std::max(largest, largestDifference(state.weights[vertex], state.weights[nearby]));
    }
    return largest;
}

}  // namespace sinew::testing
