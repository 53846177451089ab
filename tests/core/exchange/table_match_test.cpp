#include "core/session/journal.h"
#include "tests/core/testing.h"
#include "tests/support/examples.h"
#include "tests/support/exports.h"

namespace sinew::testing {
namespace {

class Import : public ::testing::Test {
protected:
    /// Exports the weights of `from`, and returns the step that imports them.
    std::string stepFor(State from, const std::string& name) const {
        const auto [path, content] = run(from, {withFile("export-weights", "file", folder / name)}).files.at(0);
        writeFile(path, content);
        return withFile("import-weights", "file", path);
    }

    TemporaryFolder folder;
};

TEST_F(Import, RaisesTheInfluenceLimitToFit) {
    State state = WorkedExample{.before = {1, 0, 0, 0, 0, 0}}.rig().state();
    const std::vector<float> six{0.3f, 0.25f, 0.2f, 0.125f, 0.075f, 0.05f};
    run(state, {stepFor(WorkedExample{.before = six}.rig().state(), "w.xml")});
    EXPECT_THAT(storedAt(state, 0), Pointwise(FloatNear(1e-6f), six));
    EXPECT_EQ(state.rules.influenceLimit, 6U);
}

TEST_F(Import, NeverLandsOnAMeshOfASimilarName) {
    RigBuilder builder = arm();
    builder.tube("ArmShape", {0, 0, 0}, {1, 0, 0}, 0.1f, 40, [](glm::vec3) { return Row{{0, 1}}; });
    for (const char* name : {"w.json", "w.csv", "w.xml"}) {
        State state = builder.state();
        run(state, {"set bone=hand weight=1", stepFor(builder.state(), name)});
        EXPECT_LT(largestShareDifference(state, builder.state()), 1e-6f) << name;
    }
    const State other = modelOf(ArmExport{.mesh = "ArmShape", .rings = 20}.glb()).state;
    EXPECT_THAT(refusalOf(arm().state(), {stepFor(other, "w.csv")}), HasSubstr("there is no mesh"));
}

TEST_F(Import, GoesByPositionWhereThatContradictsTheNumbers) {
    const State reordered = modelOf(ArmExport{.backward = true}.glb()).state;
    for (const char* name : {"w.json", "w.xml"}) {
        State state = reordered;
        EXPECT_THAT(run(state, {"set bone=root weight=1", stepFor(arm().state(), name)}).summary,
                    HasSubstr("matched by position"));
        EXPECT_LT(largestShareDifference(state, reordered), 1e-5f) << name;
    }
}

TEST_F(Import, TrustsTheNumbersOfASculptedMeshAndRefusesARemeshedOneOfTheSameCount) {
    const std::string step = stepFor(arm().state(), "w.json");
    State thicker = modelOf(ArmExport{.radius = 0.12f}.glb()).state;
    run(thicker, {"set bone=root weight=1", step});
    EXPECT_EQ(shareOf(thicker, thicker.surface().vertexOf(0, 0), "upper"), 1);
    EXPECT_THAT(refusalOf(arm(12, 40).state(), {step}), HasSubstr("use transfer"));
}

TEST(RecordedSteps, ThatNameVerticesRefuseAnotherNumbering) {
    State state = arm().state();
    const std::string step =
        selectionSteps(state.surface(), *state.skeleton, std::array<VertexId, 1>{7}).front().text();
    EXPECT_EQ(refusalOf(state, {step}), "");
    EXPECT_THAT(refusalOf(arm(12, 40).state(), {step}), HasSubstr("not numbered as they were"));
}

}  // namespace
}  // namespace sinew::testing
