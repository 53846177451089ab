#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

/// The arm and its bones, with each place sent through `move`.
std::string movedArm(const std::function<glm::vec3(glm::vec3)>& move) {
    RigBuilder builder;
    BoneId parent = kNone;
    for (const auto& [name, x] : {std::pair("root", -0.2f), {"upper", 0.0f}, {"lower", 0.5f}, {"hand", 0.9f}})
        parent = builder.bone(name, parent, move({x, 0, 0}));
    std::vector<Row> rows;
    builder.sheet(
        "Arm", 12, 33,
        [&](float u, float v) {
            const float angle = 2 * std::numbers::pi_v<float> * u;
            rows.push_back(armWeights({v, 0, 0}));
            return move({v, 0.08f * std::cos(angle), 0.08f * std::sin(angle)});
        },
        [&](glm::vec3) { return rows.back(); });
    return builder.glb();
}

TEST(Transfer, RefusesASourceThatDoesNotLineUpAndNamesTheCause) {
    const TemporaryFolder folder;
    const auto refusal = [&](const std::function<glm::vec3(glm::vec3)>& move) {
        writeFile(folder / "old.glb", movedArm(move));
        return refusalOf(arm().state(), {withFile("transfer", "from", folder / "old.glb")});
    };
    EXPECT_EQ(refusal([](glm::vec3 at) { return at; }), "");
    EXPECT_THAT(refusal([](glm::vec3 at) { return at * 1000.0f; }), HasSubstr("1000 times as large"));
    EXPECT_THAT(refusal([](glm::vec3 at) { return at / 100.0f; }), HasSubstr("100 times as small"));
    EXPECT_THAT(refusal([](glm::vec3 at) { return at + glm::vec3(0, 0.4f, 0); }), HasSubstr("stands 0.40 m away"));
    EXPECT_THAT(refusal([](glm::vec3 at) { return glm::angleAxis(at.x < 0 ? 0 : 0.8f, glm::vec3(0, 0, 1)) * at; }),
                HasSubstr("the pose"));
}

TEST(Transfer, RefusesAGarmentThatStandsBesideItsBody) {
    RigBuilder builder = arm();
    builder.tube("Sleeve", {0, 0.4f, 0}, {0.6f, 0.4f, 0}, 0.09f, 10, {});
    EXPECT_THAT(refusalOf(builder.state(), {"select mesh=Sleeve", "transfer mesh=Arm"}), HasSubstr("the place"));
}

TEST(Transfer, TakesABuckleThatStandsOffItsBody) {
    RigBuilder builder = arm();
    builder.tube("Buckle", {0.1f, 0.13f, 0}, {0.2f, 0.13f, 0}, 0.02f, 4, {}, 6);
    State state = builder.state();
    run(state, {"transfer mesh=Arm"});
    EXPECT_NEAR(shareOf(state, state.surface().vertexOf(1, 0), "upper"), 1, 1e-4f);
}

TEST(Transfer, WithinAFileReachesOnlyMeshesThatHaveNoWeightsUnlessSelected) {
    RigBuilder builder = arm();
    builder.tube("Plate", {0, 0, 0}, {0.2f, 0, 0}, 0.09f, 2, [](glm::vec3) { return Row{{0, 1}}; });
    builder.tube("Cuff", {0.7f, 0, 0}, {0.8f, 0, 0}, 0.09f, 2, {});
    State state = builder.state();
    const VertexId plate = state.surface().vertexOf(1, 0);
    run(state, {"transfer mesh=Arm"});
    EXPECT_EQ(shareOf(state, plate, "root"), 1);
    EXPECT_NEAR(shareOf(state, state.surface().vertexOf(2, 0), "lower"), 1, 1e-4f);
    EXPECT_THAT(refusalOf(state, {"transfer mesh=Arm"}), HasSubstr("no other mesh is without weights"));
    run(state, {"select mesh=Plate", "transfer mesh=Arm"});
    EXPECT_EQ(shareOf(state, plate, "upper"), 1);
}

}  // namespace
}  // namespace sinew::testing
