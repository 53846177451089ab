#include <QDoubleSpinBox>
#include <QLabel>
#include <QSlider>
#include <QStatusBar>
#include <QTableView>

#include "tests/support/examples.h"
#include "tests/window/testing.h"
#include "ui/panels/bone_tree.h"
#include "ui/viewport/legend.h"

namespace sinew::testing {
namespace {

using Painting = Window;
using Posing = Window;

TEST_F(Painting, OpenPosePaintUndoRedoSaveReopen) {
    openHumanoid();
    const State opened = state();
    click(pixelOfBone("forearm.L"), {}, Qt::RightButton);
    ASSERT_EQ(editor().activeBone(), boneNamed(state(), "forearm.L"));

    keys("R");
    const glm::vec2 wristBefore = pixelOfBone("hand.L");
    const std::vector<glm::vec2> ring = viewport().gestures().gizmo().outlineOf(Gizmo::kFree, viewport().view());
    drag({ring[64], ring[60], ring[56], ring[52], ring[48]});
    EXPECT_LT(pixelOfBone("hand.L").y, wristBefore.y - 50);
    EXPECT_EQ(changedVertices(), 0U);
    keys("R");

    const glm::vec2 wrist = pixelOfBone("hand.L");
    const VertexId painted = vertexAt(wrist);
    const glm::vec3 placeBefore = editor().surface().position(painted);
    chooseBone("upper_arm.L");
    drag({wrist + glm::vec2(120, 0), wrist, wrist + glm::vec2(0, 8)});
    EXPECT_GT(shareOf(state(), painted, "upper_arm.L"), 0.9f);
    EXPECT_GT(glm::distance(editor().surface().position(painted), placeBefore), 0.1f);
    EXPECT_EQ(undoSteps(), 2U);
    const State afterStroke = state();

    keys("Ctrl+Z");
    EXPECT_TRUE(state().weights.sameValuesAs(opened.weights));
    keys("Ctrl+Shift+Z");
    EXPECT_TRUE(state().weights.sameValuesAs(afterStroke.weights));
    EXPECT_TRUE(window().isWindowModified());
    keys("Ctrl+S");
    EXPECT_FALSE(window().isWindowModified());
    Driver::open(path());
    EXPECT_LT(largestShareDifference(state(), afterStroke), 1e-6f);
    EXPECT_TRUE(savedLocals(*state().skeleton) == savedLocals(*opened.skeleton));
}

TEST_F(Painting, TheFirstDragPaintsAndEscapeTakesAStrokeBack) {
    openHumanoid();
    const glm::vec2 belly = pixelOfBone("spine1");
    press(belly);
    move(belly + glm::vec2(10, 20));
    EXPECT_GT(changedVertices(), 20U);
    keys("Escape");
    move(belly);
    release(belly);
    EXPECT_EQ(changedVertices(), 0U);
    EXPECT_EQ(undoSteps(), 0U);
}

TEST_F(Painting, CtrlInvertsShiftSmoothsAndThePenHasPressureAndAnEraser) {
    openHumanoid();
    chooseBone("head");
    const VertexId vertex = vertexAt(pixelOfBone("spine2"));
    const glm::vec2 pixel = pixelOf(vertex);
    const auto share = [&] { return shareOf(state(), vertex, "head"); };
    penStroke({pixel}, 0.4f, false);
    EXPECT_NEAR(share(), 0.4f, 0.01f);
    click(pixel, Qt::ShiftModifier);
    EXPECT_THAT(share(), ::testing::AllOf(::testing::Gt(0.2f), ::testing::Lt(0.395f)));
    penStroke({pixel}, 1, true);
    EXPECT_LT(share(), 0.001f);
    click(pixel);
    click(pixel, Qt::ControlModifier);
    EXPECT_LT(share(), 0.001f);

    editor().moveInHistory(0);
    set([](ToolSettings& settings) { settings.pressureSetsRadius = true; });
    penStroke({pixel}, 1, false);
    const size_t atFullPressure = changedVertices();
    keys("Ctrl+Z");
    penStroke({pixel}, 0.5f, false);
    EXPECT_LT(changedVertices(), atFullPressure / 2);
}

TEST_F(Painting, EveryWorkedExampleHoldsUnderAStroke) {
    int opened = 0;
    for (const WorkedExample& example : workedExamples()) {
        for (const bool normalizes : {false, true}) {
            SCOPED_TRACE("row " + std::to_string(&example - workedExamples().data() + 1) +
                         (normalizes ? ", on" : ", off"));
            openBytes(std::to_string(++opened) + ".glb", example.rig().glb());
            for (const std::string& step : example.setUp) perform(step);
            if (!normalizes) clickButton("Auto Normalize");
            std::vector<BoneId> bones;
            for (const char bone : example.painted) bones.emplace_back(bone - 'A');
            editor().choose(bones);
            set([&](ToolSettings& settings) {
                settings.brush = {.type = &brushNamed(example.adds ? "add" : "draw"),
                                  .weight = example.weight,
                                  .falloff = Falloff::Constant};
                settings.strength() = 1;
                settings.multiPaint = true;
            });
            if (!bones.empty()) drag({pixelOf(glm::vec3(0.1f, 0.1f, 0)), pixelOf(glm::vec3(0.01f, 0.01f, 0))});
            EXPECT_THAT(storedAt(state(), 0), Pointwise(FloatNear(5e-5f), normalizes ? example.on : example.off));
            editor().document().markSaved(state());
        }
    }
}

TEST_F(Painting, ALockTickedInTheTreeHoldsAndIsExplained) {
    openHumanoid();
    auto* tree = find<BoneTree>();
    const BoneId active = editor().activeBone();
    const auto tick = [&](BoneId bone) {
        tree->scrollToItem(tree->itemOf(bone));
        click(tree->viewport(), {tree->columnViewportPosition(BoneTree::Lock) + 9,
                                 tree->visualItemRect(tree->itemOf(bone)).center().y()});
    };
    tick(boneNamed(state(), "neck"));
    EXPECT_TRUE(state().rules.bones[boneNamed(state(), "neck")].locked);
    EXPECT_EQ(editor().activeBone(), active);
    tick(active);
    click(pixelOfBone("spine1"));
    EXPECT_THAT(lastWarning().toStdString(), HasSubstr("is locked. Unlock it"));
    EXPECT_EQ(changedVertices(), 0U);
    keys("Ctrl+Z");
    EXPECT_FALSE(state().rules.bones[active].locked);
}

TEST_F(Painting, MultiPaintKeepsTheRatioOfBonesPickedWithShiftRightClick) {
    openHumanoid();
    click(pixelOfBone("spine1"), {}, Qt::RightButton);
    click(pixelOfBone("spine2"), Qt::ShiftModifier, Qt::RightButton);
    clickButton("Multi-Paint");
    const VertexId vertex = vertexAt(pixelOfBone("spine2"));
    const auto ratio = [&] { return shareOf(state(), vertex, "spine1") / shareOf(state(), vertex, "spine2"); };
    const float before = ratio();
    ASSERT_GT(before, 0);
    set([](ToolSettings& settings) { settings.brush.weight = 0.2f; });
    click(pixelOf(vertex));
    EXPECT_NEAR(shareOf(state(), vertex, "spine1") + shareOf(state(), vertex, "spine2"), 0.2f, 0.01f);
    EXPECT_NEAR(ratio(), before, 1e-5f);
}

TEST_F(Painting, HoveringSamplingAndTheTableShowTheNumbers) {
    openBytes("arm.glb", arm().glb());
    chooseBone("lower");
    const VertexId elbow = vertexNear(state(), {0.5f, 0, 0.08f});
    move(pixelOf(elbow));
    EXPECT_THAT(find<Readout>()->text().toStdString(),
                HasSubstr("lower " + QLocale().toString(0.5, 'f', 3).toStdString()));
    keys("Shift+X");
    EXPECT_FLOAT_EQ(editor().settings().brush.weight, 0.5f);
    EXPECT_THAT(window().statusBar()->findChildren<QLabel*>().back()->text().toStdString(),
                HasSubstr("Weight goes to upper"));

    keys("B");
    click(pixelOf(elbow));
    command("window.vertices");
    auto* table = find<QTableView>();
    waitUntil([&] { return table->isVisible(); });
    ASSERT_EQ(table->model()->headerData(1, Qt::Horizontal), "lower");
    click(table->viewport(), table->visualRect(table->model()->index(0, 1)).center());
    type(".8");
    keys("Return");
    waitUntil([&] { return changedVertices() > 0; });
    EXPECT_THAT(storedAt(state(), elbow), Pointwise(FloatNear(1e-6f), {0.0f, 0.2f, 0.8f, 0.0f}));
    EXPECT_TRUE(state().selection.isSelected(elbow));
}

TEST_F(Painting, WhatWasDoneReplaysFromItsStepFile) {
    openHumanoid();
    find<QSlider>()->setValue(24);
    set([](ToolSettings& settings) { settings.brush.symmetry = Symmetry::X; });
    const glm::vec2 chest = pixelOfBone("spine2");
    drag({chest, chest + glm::vec2(25, 30)});
    drag({chest, chest + glm::vec2(-20, 30)}, Qt::ShiftModifier);
    keys("B");
    drag({chest - 40.0f, chest + 40.0f});
    keys("Shift+G");
    drag({chest, chest + glm::vec2(0, 50)});
    keys("Shift+N");
    drag({chest + glm::vec2(0, 20), chest + glm::vec2(8, 20)});
    keys("X");
    drag({chest, chest + glm::vec2(0, 30)});
    keys("Shift+S");
    ASSERT_EQ(undoSteps(), 7U);

    writeFile(folder / "done.steps", editor().document().stepFile());
    ASSERT_EQ(runSinew({"edit", utf8Of(path()), "-o", utf8Of(folder / "replayed.fbx"), "--steps",
                        utf8Of(folder / "done.steps")})
                  .status,
              0);
    EXPECT_LT(largestShareDifference(testing::open(folder / "replayed.fbx").state, state()), 1e-3f);
}

TEST_F(Posing, TheGizmoMovesAndScalesAndValuesCanBeTypedAndReset) {
    openBytes("arm.glb", arm().glb());
    chooseBone("lower");
    const auto offset = [&] { return state().pose.offsetOf(2); };
    const auto dragHandle = [&](int handle, glm::vec2 by) {
        const glm::vec2 tip = viewport().gestures().gizmo().outlineOf(handle, viewport().view()).back();
        drag({tip, tip + by});
    };
    keys("G");
    const glm::vec2 before = pixelOfBone("lower");
    dragHandle(1, {15, -40});
    EXPECT_NEAR(pixelOfBone("lower").y, before.y - 40, 1);
    EXPECT_EQ(offset().translation.x, 0);
    keys("S");
    dragHandle(0, {72, 0});
    EXPECT_AT(offset().scale, 2, 1, 1);
    keys("Ctrl+Z");
    EXPECT_AT(offset().scale, 1, 1, 1);

    keys("Alt+R");
    click(find<QDoubleSpinBox>("pose0Z"));
    keys("Ctrl+A");
    type("90");
    keys("Return");
    EXPECT_AT(editor().document().evaluatedPose()->head(3), 0.5f, 0.4f, 0);
    keys("T");
    EXPECT_AT(editor().document().evaluatedPose()->head(3), 0.9f, 0, 0);
    keys("T");
    EXPECT_AT(editor().document().evaluatedPose()->head(3), 0.5f, 0.4f, 0);
    EXPECT_FALSE(window().isWindowModified());
}

TEST_F(Posing, TheTimelineScrubsAndPlaysUntilAStrokeBegins) {
    openHumanoid();
    click(find<QSlider>());
    EXPECT_DOUBLE_EQ(state().pose.base.seconds, 1);
    keys("Space");
    waitUntil([&] { return state().pose.base.seconds != 1; });
    click({5, 300});
    EXPECT_FALSE(window().commands()["time.play"]->isChecked());
}

TEST_F(Posing, TheCameraOrbitsPansZoomsAndFrames) {
    openHumanoid();
    const Camera start = viewport().camera();
    const glm::vec2 head = pixelOfBone("head");
    drag({{300, 300}, {340, 320}}, Qt::ShiftModifier, Qt::MiddleButton);
    EXPECT_LT(glm::distance(pixelOfBone("head"), head + glm::vec2(40, 20)), 2);
    drag({{300, 300}, {300, 200}}, Qt::ControlModifier, Qt::MiddleButton);
    EXPECT_LT(viewport().camera().height, 0.7f * start.height);
    keys("Home");
    EXPECT_LT(glm::distance(pixelOfBone("head"), head), 1);
    drag({{300, 300}, {200, 300}}, Qt::AltModifier);
    EXPECT_FLOAT_EQ(viewport().camera().yawDegrees, 40);
    keys("3");
    keys("5");
    EXPECT_LT(glm::distance(pixelOfBone("hand.L"), pixelOfBone("hand.R")), 0.1f);
    EXPECT_EQ(changedVertices(), 0U);
}

}  // namespace
}  // namespace sinew::testing
