#include <QApplication>
#include <QDir>
#include <QDropEvent>
#include <QMimeData>
#include <QStandardPaths>
#include <QTest>

#include "tests/support/exports.h"
#include "tests/support/fbx_samples.h"
#include "tests/window/testing.h"

namespace sinew::testing {
namespace {

using OpenWork = Window;

TEST_F(OpenWork, ABadFileIsNamedWithItsCauseAndLeavesTheWorkUntouched) {
    openHumanoid();
    perform("smooth");
    const State before = state();
    editor().document().markSaved(before);
    writeFile(folder / "<b>cut.fbx", asciiStrip().substr(0, 900));
    answerNext("OK");
    EXPECT_FALSE(window().files().open(qtPath(folder / "<b>cut.fbx")));
    EXPECT_THAT(lastQuestion().toStdString(), HasSubstr("<b>cut.fbx: it is cut short"));
    EXPECT_TRUE(sameState(state(), before));
    EXPECT_EQ(undoSteps(), 1U);
}

TEST_F(OpenWork, ClosingWithUnsavedWorkAsks) {
    openHumanoid();
    perform("smooth");
    answerNext("Cancel");
    EXPECT_FALSE(window().close());
    answerNext("Save");
    EXPECT_TRUE(window().close());
    EXPECT_LT(largestShareDifference(testing::open(path()).state, state()), 1e-6f);
}

TEST_F(OpenWork, ADroppedFileOpensAndJoinsTheRecentOnes) {
    writeFile(folder / "strip.fbx", asciiStrip());
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(qtPath(folder / "strip.fbx"))});
    // Qt 6.4 takes only a QPoint, which newer versions deprecate.
    using Place = std::conditional_t<std::is_constructible_v<QDragEnterEvent, QPointF, Qt::DropActions, QMimeData*,
                                                             Qt::MouseButtons, Qt::KeyboardModifiers>,
                                     QPointF, QPoint>;
    QDragEnterEvent enter(Place(200, 200), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window().windowHandle(), &enter);
    QApplication::sendEvent(window().windowHandle(), &drop);
    waitUntil([&] { return editor().isOpen(); });
    EXPECT_THAT(Files::recent(), ElementsAre(qtPath(folder / "strip.fbx")));
}

TEST_F(OpenWork, AFileThatChangedOnDiskIsReloadedWithTheEditsOnTop) {
    openBytes("strip.fbx", asciiStrip());
    perform("select vertices=7");
    perform("set bone=Tip weight=0.5");
    const std::string theirs = replaced(asciiStrip(), "150,10,0", "150,25.5,0");
    writeFile(path(), theirs);
    answerNext("Reload and Keep Edits");
    keys("Ctrl+S");
    EXPECT_EQ(readFile(path()), theirs);
    const State merged = saved();
    EXPECT_EQ(shareOf(merged, merged.surface().vertexOf(0, 7), "Tip"), 0.5f);
    EXPECT_EQ(merged.surface().positions[merged.surface().vertexOf(0, 7)].y, 25.5f);
}

TEST_F(OpenWork, SaveAndEnterCarriesTheEditsOntoAModelThatWasExportedAgain) {
    openBytes("arm.glb", ArmExport().glb());
    perform("gradient bone=hand from=0,0,0 to=0.5,0,0 falloff=linear");
    const std::string theirs = changedArms().back().glb();
    writeFile(path(), theirs);
    onNextDialog([](QWidget& dialog) { QTest::keyClick(&dialog, Qt::Key_Return); });
    keys("Ctrl+S");
    EXPECT_TRUE(readFile(path()) == theirs);
    EXPECT_THAT(lastWarning().toStdString(), HasSubstr("by Transfer from the old shape"));
    const State merged = saved();
    const VertexId vertex = vertexNear(merged, {0.25f, 0, 0.08f});
    EXPECT_NEAR(shareOf(merged, vertex, "hand"), 1 - 2 * merged.rig->bindPositions[vertex].x, 0.01f);

    EXPECT_FALSE(window().files().offerRecovery());
    answerNext("Discard");
    command("file.recover");
    EXPECT_THAT(lastQuestion().toStdString(), HasSubstr("as it was before the model changed"));
    EXPECT_THAT(keptWorkIn(Recovery::folder()), IsEmpty());
}

TEST_F(OpenWork, ClosingAsksIfSavedEditsWereOverwritten) {
    openBytes("arm.glb", ArmExport().glb());
    perform("smooth");
    keys("Ctrl+S");
    writeFile(path(), ArmExport().glb());
    answerNext("Cancel");
    EXPECT_FALSE(window().close());
    EXPECT_THAT(lastQuestion().toStdString(), HasSubstr("another program has changed"));
}

TEST(RecoveryFile, OutlivesAWindowThatGoesWithoutAnAcceptedClose) {
    for (const bool closes : {true, false}) {
        std::filesystem::remove_all(Recovery::folder());
        {
            Driver driver;
            driver.open(projectPath("tests/data/strip.glb"));
            driver.editor().perform("Smooth", parseStep("smooth"));
            if (closes) {
                driver.answerNext("Don't Save");
                EXPECT_TRUE(driver.window().close());
            }
        }
        EXPECT_EQ(keptWorkIn(Recovery::folder()).size(), closes ? 0U : 1U);
    }
}

TEST_F(OpenWork, WhatACrashLeavesIsOfferedBackAndTheModelIsUntouched) {
    openHumanoid();
    const std::string model = readFile(path());
    for (const char* step : {"add-sink-bone parent=head", "set bone=head weight=0.3", "add-mask", "lock bone=hips",
                             "pose clip=0 time=1", "smooth"})
        perform(step);
    const State edited = state();

    // A crash leaves the recovery file with no live lock; a copy of it is just that.
    const QDir recovery(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery");
    waitUntil([&] { return !recovery.entryList({"*.sinew"}).isEmpty(); });
    EXPECT_THAT(keptWorkIn(Recovery::folder()), IsEmpty());
    QTest::qWait(2000);
    ASSERT_TRUE(
        QFile::copy(recovery.filePath(recovery.entryList({"*.sinew"}).front()), recovery.filePath("crashed.sinew")));
    editor().moveInHistory(0);
    answerNext("Recover");
    ASSERT_TRUE(window().files().offerRecovery());
    EXPECT_TRUE(state().weights.sameValuesAs(edited.weights));
    EXPECT_TRUE(state().rules == edited.rules);
    EXPECT_TRUE(state().pose == edited.pose);
    EXPECT_TRUE(window().isWindowModified());
    EXPECT_TRUE(readFile(path()) == model);
    EXPECT_THAT(keptWorkIn(Recovery::folder()), IsEmpty());
}

}  // namespace
}  // namespace sinew::testing
