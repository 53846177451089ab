#include "tests/core/testing.h"
#include "tests/support/assemblies.h"

namespace sinew::testing {
namespace {

float largestShift(const State& a, const State& b) {
    float largest = 0;
    for (const auto& [one, other] : std::views::zip(a.rig->bindPositions, b.rig->bindPositions))
        largest = std::max(largest, glm::distance(one, other));
    return largest;
}

TEST(BindPose, IsUprightWhateverPoseTheFileWasSavedIn) {
    State state = modelOf(editedGlb(scarecrow().glb(), [](Json& json, gltf::Builder&) {
                      json["nodes"][0]["rotation"] = {0.1, 0.2, 0.3, std::sqrt(0.86)};
                      json["nodes"][0]["translation"] = {0.05, 0.6, 0.1};
                      json["nodes"][2]["rotation"] = {0, 0, 0.6, 0.8};
                  })).state;
    const State upright = modelOf(scarecrow().glb()).state;
    EXPECT_LT(largestShift(state, upright), 1e-5f);
    run(state, {"pose bind", "mirror"});
    EXPECT_AT(posedAt(state, 0), -0.8f, 1.47f, 0);
    EXPECT_LT(largestShareDifference(state, upright), 1e-4f);
}

TEST(BindPose, NegativeAndUnevenScalesChangeNoResult) {
    const auto resultUnder = [](const Json& scale, const std::string& step) {
        State state = modelOf(editedGlb(scarecrow().glb(), [&](Json& json, gltf::Builder& builder) {
                          const Json roots = json["scenes"][0]["nodes"];
                          json["scenes"][0]["nodes"] = {
                              builder.add("nodes", {{"name", "Top"}, {"scale", scale}, {"children", roots}})};
                      })).state;
        run(state, {"select bone=hand.L", "set bone=hips weight=0.3", "select none", step});
        return state;
    };
    for (const char* step : {"mirror", "bind", "smooth"}) {
        const State plain = resultUnder({1, 1, 1}, step);
        for (const Json& scale : {Json{-1, 1, 1}, Json{1, 1, -1}, Json{1, 2, 0.5}})
            EXPECT_LT(largestShareDifference(resultUnder(scale, step), plain), 0.01f) << step << " at " << scale;
    }
}

}  // namespace
}  // namespace sinew::testing
