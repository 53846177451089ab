#include <QApplication>
#include <QClipboard>
#include <QFileOpenEvent>

#include "tests/window/testing.h"
#include "ui/actions/keyboards.h"
#include "ui/window/application.h"

namespace sinew::testing {
namespace {

using Devices = Window;

TEST_F(Devices, AWheelZoomsAndTwoFingersOrbitPanAndPinch) {
    openHumanoid();
    const auto changeBy = [&](const std::vector<QPoint>& angles, Qt::KeyboardModifiers modifiers) {
        const Camera before = viewport().camera();
        pause();
        for (const QPoint angle : angles) scroll(angle, modifiers);
        const Camera& now = viewport().camera();
        if (now.height != before.height) return "zoom";
        if (now.target != before.target) return "pan";
        return now.yawDegrees != before.yawDegrees && now.pitchDegrees != before.pitchDegrees ? "orbit" : "nothing";
    };
    EXPECT_STREQ(changeBy({{9, 0}, {0, 14}, {0, 20}}, {}), "orbit");
    EXPECT_STREQ(changeBy({{0, 120}}, {}), "zoom");
    EXPECT_STREQ(changeBy({{0, 15}, {0, 15}}, {}), "zoom");  // A wheel with fine steps.
    EXPECT_STREQ(changeBy({{0, 14}, {9, 0}}, Qt::ShiftModifier), "pan");
    EXPECT_STREQ(changeBy({{0, 14}}, Qt::ControlModifier), "zoom");
}

TEST_F(Devices, KeysOfOtherLayoutsStandForThoseOfTheUsOne) {
    const auto meaningOf = [](quint32 scanCode, int key, Qt::KeyboardModifiers modifiers = {}) {
        const quint32 native = scanCode + (QApplication::platformName() == "xcb" ? 8 : 0);
        return onUsKeyboard(QKeyEvent(QEvent::KeyPress, key, modifiers, native, 0, 0)).toString().toStdString();
    };
    EXPECT_EQ(meaningOf(83, Qt::Key_Comma, Qt::KeypadModifier), ".");
    EXPECT_EQ(meaningOf(78, Qt::Key_Plus, Qt::KeypadModifier | Qt::ControlModifier), "Ctrl+=");
    EXPECT_EQ(meaningOf(27, Qt::Key_Plus, Qt::ControlModifier), "Ctrl+=");
    EXPECT_EQ(meaningOf(26, Qt::Key_Udiaeresis), "[");
    EXPECT_EQ(meaningOf(2, Qt::Key_Ampersand, Qt::AltModifier), "Alt+1");
    EXPECT_EQ(meaningOf(8, Qt::Key_Egrave), "7");
    EXPECT_EQ(meaningOf(44, u'Я', Qt::ControlModifier), "Ctrl+Z");
    EXPECT_EQ(meaningOf(52, u'Ю', Qt::ShiftModifier), ">");
    // AZERTY's Q, and its comma, lie where the US has A and M.
    EXPECT_EQ(meaningOf(30, Qt::Key_Q), "");
    EXPECT_EQ(meaningOf(50, Qt::Key_Comma, Qt::ControlModifier), "");
}

TEST_F(Devices, SuchAKeyRunsItsCommand) {
    openHumanoid();
    perform("select vertices=100");
    keyAt(78, Qt::Key_Plus, Qt::KeypadModifier | Qt::ControlModifier);
    EXPECT_GT(state().selection.count(), 1U);
}

TEST_F(Devices, NoPresetHasKeysThatMacOsKeepsOrUsesOnesTwice) {
    for (const Keymap keymap : {Keymap::Blender, Keymap::Maya}) {
        QStringList taken{"Ctrl+Space", "Ctrl+H", "Meta+Space", "Ctrl+Tab"};
        for (const QAction* action : window().commands().all()) {
            for (const QKeySequence& keys : window().commands().presetKeys(action->objectName(), keymap))
                taken << freeOnMac(keys.toString());
        }
        EXPECT_EQ(taken.removeDuplicates(), 0);
    }
}

TEST_F(Devices, AModelFromFinderOpens) {
    writeFile(folder / "arm.glb", arm().glb());
    const auto finder = opensFinderFiles(window().files());
    QFileOpenEvent event(qtPath(folder / "arm.glb"));
    QApplication::sendEvent(qApp, &event);
    waitUntil([&] { return editor().isOpen(); });
    EXPECT_EQ(path(), folder / "arm.glb");
}

TEST_F(Devices, AboutNamesTheDriver) {
    answerNext("Copy for a Bug Report");
    command("window.about");
    EXPECT_THAT(lastQuestion().toStdString(), HasSubstr(", OpenGL "));
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr(", OpenGL "));
}

}  // namespace
}  // namespace sinew::testing
