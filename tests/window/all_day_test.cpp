#include <QBuffer>
#include <QDockWidget>
#include <QListWidget>
#include <QShortcutEvent>

#include "render/material_image.h"
#include "tests/support/assemblies.h"
#include "tests/window/testing.h"
#include "ui/panels/bone_tree.h"
#include "ui/panels/problems_panel.h"
#include "ui/viewport/second_view.h"
#include "ui/widgets/frame_ruler.h"
#include "ui/window/manual.h"

namespace sinew::testing {
namespace {

class AllDay : public Window {
protected:
    void openSample() { openBytes("hero.glb", readFile(projectPath("assets/sample.glb"))); }
    std::string activeName() { return state().nameOf(editor().activeBone()); }
    glm::vec3 jointOf(const char* bone) { return editor().document().evaluatedPose()->head(boneNamed(state(), bone)); }
    std::vector<std::string> listedBones() {
        std::vector<std::string> names;
        for (QTreeWidgetItemIterator at(find<BoneTree>(), QTreeWidgetItemIterator::NotHidden); *at != nullptr; ++at)
            names.push_back((*at)->text(0).toStdString());
        return names;
    }
};

TEST_F(AllDay, TheListDropsASharedPrefixFiltersAndIsWalkedByKey) {
    RigBuilder builder;
    Scarecrow figure(builder, "mixamorig:");
    builder.bone("mixamorig:target", 0, {0.4f, 1.4f, 0.2f});
    figure.arms("Arms");
    openBytes("hero.glb", builder.glb());
    EXPECT_THAT(listedBones(), ElementsAre("hips", "chest", "arm.L", "hand.L", "arm.R", "hand.R", "target"));
    click(pixelOf(jointOf("mixamorig:target")), {}, Qt::RightButton);
    EXPECT_EQ(activeName(), "mixamorig:arm.L");
    for (const auto& [key, bone] :
         {std::pair("Ctrl+Down", "hand.L"), {"Ctrl+Left", "hand.R"}, {"Ctrl+Up", "arm.R"}, {"Ctrl+Right", "arm.L"}}) {
        keys(key);
        EXPECT_EQ(activeName(), std::string("mixamorig:") + bone);
    }
    keys("Shift+P");
    perform("select vertices=0");
    move(pixelOf(glm::vec3(0.78f, 1.4f, 0.07f)));
    using enum BoneTree::Filter;
    for (const auto& [filter, bone] : {std::pair(Pinned, "arm.L"), {OnSelection, "hand.R"}}) {
        find<BoneTree>()->setFilter(filter);
        EXPECT_THAT(listedBones(), ElementsAre(bone));
    }
    find<BoneTree>()->setFilter(UnderBrush);
    waitUntil([&] { return std::ranges::contains(listedBones(), "hand.L"); });
    EXPECT_FALSE(std::ranges::contains(listedBones(), "hand.R"));
}

TEST_F(AllDay, OneDragMakesTwoFistsOrMovesBothHandsAndIsOneRecordedStep) {
    openSample();
    chooseBone("hand.L");
    for (const char* id : {"gizmo.both-sides", "gizmo.curl"}) command(id);
    const float straight = jointOf("index3.L").y;
    glm::vec2 wrist = pixelOf(jointOf("hand.L"));
    drag({wrist, wrist + glm::vec2(70, 0), wrist + glm::vec2(140, 0)});
    EXPECT_LT(jointOf("index3.L").y, straight - 0.02f);
    EXPECT_NEAR(jointOf("index3.R").y, jointOf("index3.L").y, 1e-3f);
    command("gizmo.reach");
    drag({wrist, wrist + glm::vec2(-80, 90)});
    EXPECT_LT(glm::distance(pixelOf(jointOf("hand.L")), wrist + glm::vec2(-80, 90)), 1);
    EXPECT_NEAR(jointOf("hand.R").x, -jointOf("hand.L").x, 1e-3f);
    EXPECT_EQ(undoSteps(), 2U);
    EXPECT_THAT(editor().document().stepFile(), HasSubstr("pose bone=forearm.R"));
}

TEST_F(AllDay, TheTimelineStepsToTheWorstFrameAndTheCameraFollows) {
    openSample();
    chooseBone("hand.L");
    keys("Shift+T");
    const glm::vec2 wrist = pixelOf(jointOf("hand.L"));
    keys("Shift+Right");
    waitUntil([&] { return state().pose.base.kind == PoseBase::Kind::Clip; });
    auto* ruler = find<FrameRuler>();
    EXPECT_THAT(ruler->marks(), Contains(ruler->value()));
    EXPECT_THAT(ruler->marks(), Contains(24));
    EXPECT_LT(glm::distance(pixelOf(jointOf("hand.L")), wrist), 0.5f);
    ruler->setLoop(std::pair(2, 4));
    command("time.play");
    waitUntil([&] { return state().pose.base.seconds * 24 <= 4; });
    EXPECT_GE(state().pose.base.seconds * 24, 2 - 1e-6);
}

TEST_F(AllDay, TheSecondViewKeepsItsPoseAndShowsWhatIsPainted) {
    openSample();
    perform("pose clip=0 time=1");
    for (const char* id : {"view.second", "pose.bind"}) command(id);
    auto* second = find<SecondView>();
    EXPECT_EQ(second->pose().base.seconds, 1);
    const QImage before = second->grabFramebuffer();
    perform("set bone=hips weight=1");
    EXPECT_NE(second->grabFramebuffer(), before);
    clickButton("Swap");
    EXPECT_EQ(state().pose.base.seconds, 1);
}

TEST_F(AllDay, ProblemsAreCountedUnseenAndMoveTheViewOnlyWhenAsked) {
    openSample();
    waitUntil([&] { return find<QDockWidget>("problems")->windowTitle() != "Problems"; });
    command("window.problems");
    auto* panel = find<ProblemsPanel>();
    waitUntil([&] { return panel->isUpToDate(); });
    const size_t count = panel->problems().size();
    const View view = viewport().view();
    auto* list = panel->findChild<QListWidget*>();
    click(list->viewport(), list->visualItemRect(list->item(0)).center());
    EXPECT_TRUE(state().selection.count() > 0 && state().pose == Pose{} && viewport().view() == view);
    clickButton("Show");
    EXPECT_FALSE(state().pose == Pose{} || viewport().view() == view);
    clickButton("Back");
    EXPECT_TRUE(state().pose == Pose{} && viewport().view() == view);
    clickButton("Dismiss");
    waitUntil([&] { return panel->isUpToDate(); });
    EXPECT_EQ(panel->problems().size(), count - 1);
}

TEST_F(AllDay, AHeldKeyThatRepeatsKeepsTheOpenedWeightsInView) {
    openSample();
    const QAction* asOpened = window().commands()["view.as-opened"];
    int changes = 0;
    QObject::connect(asOpened, &QAction::toggled, [&] { ++changes; });
    // With no events handled between a release and the next press, as when a key repeats.
    for (int repeat = 0; repeat < 5; ++repeat) {
        QShortcutEvent pressed(QKeySequence("O"), 0);
        QKeyEvent released(QEvent::KeyRelease, Qt::Key_O, {});
        QCoreApplication::sendEvent(window().commands()["view.as-opened"], &pressed);
        QCoreApplication::sendEvent(&viewport(), &released);
    }
    EXPECT_EQ(changes, 1);
    waitUntil([&] { return !asOpened->isChecked(); });
}

TEST_F(AllDay, FrontShowsTheFaceOfACharacterThatIsTurnedAway) {
    openBytes("hero.glb", scarecrow(Transform{.rotation = rotationFromDegrees({0, 180, 0})}.matrix()).glb());
    keys("1");
    EXPECT_GT(pixelOf(jointOf("hand.L")).x, pixelOf(jointOf("hand.R")).x + 100);
}

TEST_F(AllDay, APresetBringsBackItsBrushAndTheManualHasItsPictures) {
    ToolSettings settings;
    settings.brush.type = &brushNamed("smear");
    settings.strength() = 0.3f;
    settings.storePreset("a/b");
    ToolSettings other;
    other.loadPreset("a/b");
    EXPECT_TRUE(other.brush.type == settings.brush.type && other.strength() == 0.3f);

    command("help.jobs");
    EXPECT_THAT(find<Manual>()->toPlainText().toStdString(), HasSubstr("Fix a shoulder"));
    EXPECT_FALSE(find<Manual>()
                     ->document()
                     ->resource(QTextDocument::ImageResource, QUrl("pictures/problems.png"))
                     .value<QImage>()
                     .isNull());
}

TEST(Materials, ReadWebPWithItsOpacityAndNameWhatIsMissing) {
    const auto encoded = [](QColor colour, const char* format) {
        QImage image(4, 4, QImage::Format_RGB32);
        image.fill(colour);
        QBuffer buffer;
        image.save(&buffer, format);
        return buffer.data().toStdString();
    };
    Rig rig;
    rig.materials = {{.textureName = "hair.webp",
                      .textureBytes = encoded(Qt::red, "webp"),
                      .opacityBytes = encoded(Qt::black, "png")},
                     {.textureName = R"(C:\Art\skin.png)"}};
    EXPECT_EQ(imageOf(rig.materials[0]).pixelColor(1, 1).alpha(), 0);
    EXPECT_THAT(missingTextures(rig), ElementsAre("skin.png"));
}

TEST(WeightText, NeverRoundsToZeroOrOne) {
    EXPECT_EQ(QStringList({weightText(0), weightText(0.0002f), weightText(0.9998f), weightText(1)}).join(' '),
              "0.000 <0.001 >0.999 1.000");
}

}  // namespace
}  // namespace sinew::testing
