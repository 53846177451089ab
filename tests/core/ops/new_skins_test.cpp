#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

bool isSkinned(const State& state, const std::string& mesh) {
    return std::ranges::find(state.skeleton->instances, mesh, &Instance::name)->skinned();
}

/// The arm in a street, with a sleeve, and a bird that a clip flies past it.
State street(bool armIsSkinned) {
    RigBuilder builder = armBones();
    builder.sheet("Ground", 1, 1, [](float u, float v) { return glm::vec3(40 * u - 20, -0.09f, 40 * v - 20); }, {});
    builder.tube("House", {0, -1, 0}, {0, 6, 0}, 5, 2, {});
    builder.tube("Post", {0.5f, 0, 0.6f}, {0.5f, 1, 0.6f}, 0.03f, 2, {});
    builder.tube("Arm", {0, 0, 0}, {1, 0, 0}, 0.08f, 40, armIsSkinned ? armWeights : RigBuilder::Weigh());
    builder.tube("Sleeve", {0, 0, 0}, {0.6f, 0, 0}, 0.1f, 10, {});
    builder.tube("Bird", {0.5f, 0.1f, 0}, {0.55f, 0.1f, 0}, 0.01f, 2, {});
    builder.slide("Bird", {0, 1, 0});
    return builder.state();
}

TEST(NewSkins, GoToTheCharactersPartsAndNotToSceneryOrAnimatedProps) {
    for (const auto& [armIsSkinned, step] : {std::pair(true, "bind"), {true, "transfer mesh=Arm"}, {false, "bind"}}) {
        State state = street(armIsSkinned);
        EXPECT_THAT(run(state, {step}).warnings, Contains(HasSubstr("Left as scenery")));
        for (const Instance& instance : state.skeleton->instances)
            EXPECT_EQ(instance.skinned(), instance.name == "Arm" || instance.name == "Sleeve")
                << instance.name << " " << step;
        // Measured against the street, the whole arm would be a small rigid piece.
        EXPECT_GT(shareOf(state, vertexNear(state, {0.1f, 0, 0.08f}), "upper"), 0.8f);
        EXPECT_LT(shareOf(state, vertexNear(state, {0.8f, 0, 0.08f}), "upper"), 0.2f);
    }
}

TEST(NewSkins, GoToAPropThatIsSelectedAndUnskinTakesThemOffAgain) {
    State state = street(true);
    run(state, {"select mesh=Bird", "bind"});
    EXPECT_TRUE(isSkinned(state, "Bird"));
    run(state, {"unskin"});
    EXPECT_FALSE(isSkinned(state, "Bird"));
    EXPECT_TRUE(state.weights.sameValuesAs(street(true).weights));
    EXPECT_THAT(refusalOf(state, {"unskin mesh=Arm"}), HasSubstr("had its skin when the file was opened"));
}

}  // namespace
}  // namespace sinew::testing
