#include "tests/window/testing.h"

namespace sinew::testing {
namespace {

/// Two sheets of 21 by 21 vertices, "Back" behind "Front", posed a quarter turn away from where they are
/// bound. The tests run again at a display scale of 2.
class Selecting : public Window, public ::testing::WithParamInterface<const char*> {
protected:
    void SetUp() override {
        RigBuilder builder;
        builder.bone("tip", builder.bone("root", kNone, {}), {0, 0, 0});
        for (const float z : {0.0f, -0.2f}) {
            const float size = z == 0 ? 1 : 0.9f;
            builder.sheet(
                z == 0 ? "Front" : "Back", 20, 20,
                [&](float u, float v) { return glm::vec3(size * (u - 0.5f) + 2, size * (v - 0.5f), z); },
                [](glm::vec3) { return Row{{1, 1}}; });
        }
        openBytes("sheets.glb", builder.glb());
        perform("pose bone=tip rotate=0,0,90");
        for (const char* key : {"1", "5", "Home"}) keys(key);
        command(GetParam());
        centre = pixelOf(glm::vec3(0, 2, 0));
        step = glm::distance(centre, pixelOf(glm::vec3(0.05f, 2, 0)));
        set([&](ToolSettings& settings) { settings.radiusPixels = 1.6f * step; });
    }

    /// Takes in the three by three vertices of the front sheet around a place, counted in its edges from the centre.
    void gesture(float across, Qt::KeyboardModifiers modifiers = {}) {
        const glm::vec2 at = centre + glm::vec2(across * step, 0);
        const auto corner = [&](float x, float y) { return at + 1.4f * step * glm::vec2(x, y); };
        const std::string_view tool = GetParam();
        if (tool == "tool.box") drag({corner(-1, -1), at, corner(1, 1)}, modifiers);
        if (tool == "tool.lasso") drag({corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)}, modifiers);
        if (tool == "tool.circle" || tool == "tool.select-brush") click(at, modifiers);
    }

    std::pair<size_t, size_t> frontAndBack() {
        const std::vector<VertexId> selected = state().selection.selected();
        const auto front = size_t(
            std::ranges::count_if(selected, [&](VertexId vertex) { return state().surface().meshOf(vertex) == 0; }));
        return {front, selected.size() - front};
    }

    static std::pair<size_t, size_t> counts(size_t front, size_t back) { return {front, back}; }

    glm::vec2 centre{0};
    float step = 0;
};

TEST_P(Selecting, TakesWhatShowsOnThePosedMeshInEachMode) {
    ASSERT_EQ(viewport().devicePixelRatioF(), qEnvironmentVariable("QT_SCALE_FACTOR", "1").toDouble());
    gesture(0);
    EXPECT_EQ(frontAndBack(), counts(9, 0));
    EXPECT_TRUE(state().selection.isSelected(state().surface().vertexOf(0, 220)));
    gesture(2, Qt::ShiftModifier);
    EXPECT_EQ(frontAndBack(), counts(15, 0));
    gesture(-1, Qt::ControlModifier);
    EXPECT_EQ(frontAndBack(), counts(9, 0));
    gesture(3, Qt::ShiftModifier | Qt::ControlModifier);
    EXPECT_EQ(frontAndBack(), counts(6, 0));
    gesture(-6);
    EXPECT_EQ(frontAndBack(), counts(9, 0));
    keys("Ctrl+Z");
    EXPECT_EQ(frontAndBack(), counts(6, 0));
}

TEST_P(Selecting, GoesThroughTheMeshOnlyWhenAskedAndNeverTakesHiddenVertices) {
    keys("Alt+Z");
    gesture(0);
    EXPECT_EQ(frontAndBack(), counts(9, 9));
    perform("select mesh=Front");
    keys("H");
    gesture(0);
    EXPECT_EQ(frontAndBack(), counts(0, 9));
    keys("Alt+Z");
    keys("Alt+A");
    gesture(0);
    EXPECT_EQ(frontAndBack(), counts(0, 9));
}

TEST_P(Selecting, MasksTheBrush) {
    gesture(0);
    keys("D");
    chooseBone("root");
    set([](ToolSettings& settings) { settings.radiusPixels = 300; });
    click(centre);
    EXPECT_EQ(state().weights.differingFrom(editor().document().opened().weights), state().selection.selected());
}

INSTANTIATE_TEST_SUITE_P(Tools, Selecting,
                         ::testing::Values("tool.box", "tool.lasso", "tool.circle", "tool.select-brush"));

using SelectingByClick = Window;

TEST_F(SelectingByClick, TakesAVertexOrALoopAndInPerspectiveNothingOfTheFarSide) {
    openBytes("arm.glb", arm(10).glb());
    keys("B");
    const glm::vec2 onRing = glm::mix(pixelOf(vertexNear(state(), {0.5f, 0, 0.08f})),
                                      pixelOf(vertexNear(state(), {0.5f, 0.04f, 0.07f})), 0.4f);
    doubleClick(onRing + glm::vec2(1, 0));
    EXPECT_EQ(state().selection.count(), 13U);
    click({3, 300});
    EXPECT_EQ(state().selection.count(), 0U);
    drag({pixelOf(glm::vec3(0.25f, 0.2f, 0)), pixelOf(glm::vec3(0.75f, -0.2f, 0))});
    EXPECT_GE(state().selection.count(), 25U);
    for (const VertexId vertex : state().selection.selected()) EXPECT_GT(state().rig->bindPositions[vertex].z, -1e-3f);
}

}  // namespace
}  // namespace sinew::testing
