#include <QApplication>
#include <QDialog>
#include <QMenu>

#include "tests/window/testing.h"
#include "ui/session/job.h"
#include "ui/widgets/value_slider.h"

namespace sinew::testing {
namespace {

class WithAPen : public Window {
protected:
    void SetUp() override {
        Window::SetUp();
        openHumanoid();
        chooseBone("head");
        vertex = vertexAt(pixelOfBone("spine2"));
        chest = pixelOf(vertex);
    }

    float yaw() { return viewport().camera().yawDegrees; }
    void expectToPaint() {
        penStroke({pixelOfBone("spine2")}, 1, false);
        EXPECT_EQ(undoSteps(), 1U);
    }

    VertexId vertex;
    glm::vec2 chest{0};
    const glm::vec2 aside{20, 0};
};

TEST_F(WithAPen, NothingIsPaintedBehindADialog) {
    QDialog dialog(&window());
    dialog.setModal(true);
    dialog.show();
    penStroke({chest, chest + aside}, 1, false);
    dialog.close();
    EXPECT_EQ(changedVertices(), 0U);
    expectToPaint();
}

TEST_F(WithAPen, TheTouchThatClosesAMenuPaintsNothing) {
    QMenu menu(&window());
    menu.addAction("Anything");
    menu.popup(window().mapToGlobal(QPoint(0, 0)));
    settle();
    penStroke({chest, chest + aside, chest - aside}, 1, false);
    EXPECT_FALSE(menu.isVisible());
    EXPECT_EQ(changedVertices(), 0U);
    expectToPaint();
}

TEST_F(WithAPen, NothingIsPaintedWhileAJobRuns) {
    std::atomic<bool> stroked = false;
    QTimer::singleShot(0, &window(), [&] {
        penStroke({chest, chest + aside}, 1, false);
        stroked = true;
        stroked.notify_all();
    });
    runWithProgress("Busy", [&](Progress&) { stroked.wait(false); });
    EXPECT_EQ(changedVertices(), 0U);
    expectToPaint();
}

TEST_F(WithAPen, AnOrbitLastsThroughATouchAndThenEndsInEachSystemsOrder) {
    const Qt::MouseButtons tip = Qt::LeftButton;
    const Qt::MouseButtons barrel = Qt::MiddleButton;
    const std::vector<std::vector<Qt::MouseButtons>> orders{
        {barrel, tip, tip, {}},                         // Windows Ink, with the barrel button let go first.
        {barrel, tip, tip, barrel, {}},                 // The same, with the pen lifted first.
        {barrel, barrel | tip, barrel | tip, tip, {}},  // X11.
        {barrel, barrel | tip, barrel | tip, barrel, {}}};
    for (const auto& order : orders) {
        const float before = yaw();
        pause();
        pen(chest, {});
        for (size_t i = 0; i < order.size(); ++i) pen(i < 2 ? chest : chest + aside, order[i]);
        EXPECT_NEAR(yaw(), before - 8, 0.01f);
        EXPECT_FALSE(viewport().gestures().isBusy());
        pen(chest - aside, {});
        EXPECT_NEAR(yaw(), before - 8, 0.01f);
    }
    EXPECT_EQ(changedVertices(), 0U);
    expectToPaint();
}

TEST_F(WithAPen, TheBarrelButtonCancelsAStrokeUnderWindowsInk) {
    for (const Qt::MouseButton button : {Qt::NoButton, Qt::LeftButton, Qt::RightButton, Qt::LeftButton, Qt::NoButton})
        pen(chest, button);
    EXPECT_EQ(changedVertices(), 0U);
    EXPECT_FALSE(viewport().gestures().isBusy());
}

TEST_F(WithAPen, ADoubleTapSelectsWhatADoubleClickDoes) {
    keys("B");
    const glm::vec2 onEdge = chest + glm::vec2(3, 0);
    doubleClick(onEdge);
    const size_t loop = state().selection.count();
    ASSERT_GT(loop, 1U);
    for (int tap = 0; tap < 2; ++tap) penStroke({onEdge}, 1, false);
    EXPECT_EQ(state().selection.count(), 1U);
    pen(onEdge, Qt::LeftButton);
    pen(onEdge, {});
    EXPECT_EQ(state().selection.count(), loop);
}

TEST_F(WithAPen, SamplesThatPileUpBehindASlowFrameAllCount) {
    ASSERT_FALSE(QApplication::testAttribute(Qt::AA_CompressTabletEvents));
    set([](ToolSettings& settings) { settings.radiusPixels = 15; });
    std::vector<glm::vec2> arc = Overlay::circle(chest, 30);
    arc.resize(arc.size() / 2);
    penStroke(arc, 1, false);
    const Weights unhurried = state().weights;
    ASSERT_GT(changedVertices(), 0U);
    keys("Ctrl+Z");
    pause();
    for (const glm::vec2& pixel : arc) queuePen(pixel, Qt::LeftButton);
    pen(arc.back(), {});
    EXPECT_TRUE(state().weights.sameValuesAs(unhurried));
}

TEST_F(WithAPen, FirmnessBendsThePressureCurve) {
    for (const auto& [firmness, share] : {std::pair(0.25, 0.8f), {0.5, 0.64f}, {0.75, 0.4096f}}) {
        find<ValueSlider>("penFirmness")->setValue(firmness);
        penStroke({chest}, 0.64f, false);
        EXPECT_NEAR(shareOf(state(), vertex, "head"), share, 0.01f) << firmness;
        keys("Ctrl+Z");
    }
}

}  // namespace
}  // namespace sinew::testing
