#include <QApplication>
#include <QListWidget>
#include <QPainter>
#include <QScreen>
#include <QSlider>

#include "core/storage/staged_file.h"
#include "tests/driver/driver.h"
#include "tests/support/places.h"
#include "tests/support/rigs.h"
#include "ui/panels/problems_panel.h"
#include "ui/widgets/text.h"
#include "ui/window/theme.h"

namespace sinew::testing {
namespace {

void takeWindow(Driver& driver, const Path& folder, const char* name) {
    Driver::settle();
    driver.window().screen()->grabWindow(driver.window().winId()).save(qtPath(folder / "pictures" / name));
}

void openSample(Driver& driver) {
    driver.window().files().openSample();
    Driver::waitUntil([&] { return driver.viewport().renderer() != nullptr; });
    driver.set([](ToolSettings& settings) { settings.display.smoothEdges = true; });
}

void takeDressing(const Path& folder) {
    Driver driver({1366, 768});
    openSample(driver);
    driver.window().files().addToScene(qtPath(projectPath("assets/jacket.fbx")));
    driver.editor().perform("Lock", parseStep("lock file=sample.glb"));
    for (const char* id : {"pose.bind", "window.meshes", "view.material"}) driver.command(id);
    takeWindow(driver, folder, "dressing-added.png");
    driver.editor().perform("Fit and Transfer from Mesh", parseStep("transfer mesh=Body align=auto"));
    driver.find<QSlider>()->setValue(24);
    for (const char* id : {"view.frame-all", "view.skeleton", "window.problems"}) driver.command(id);
    Driver::waitUntil([&] { return driver.find<ProblemsPanel>()->isUpToDate(); });
    takeWindow(driver, folder, "dressing-posed.png");
}

void takeJobs(const Path& folder) {
    Driver driver({1366, 768});
    const auto commands = [&](std::initializer_list<const char*> ids) {
        for (const char* id : ids) driver.command(id);
    };
    openSample(driver);
    commands({"weights.bind", "view.all-bones"});
    takeWindow(driver, folder, "job-bind.png");

    driver.chooseBone("upper_arm.R");
    commands({"view.weights", "select.by-bone", "time.next-worst"});
    Driver::waitUntil([&] { return driver.state().pose.base.kind == PoseBase::Kind::Clip; });
    commands(
        {"view.frame-selected", "select.none", "view.second", "pose.bind", "view.contours", "view.frame-selected"});
    takeWindow(driver, folder, "job-shoulder.png");

    driver.chooseBone("hand.L");
    driver.editor().perform("Curl", parseStep("curl bone=hand.L degrees=65"));
    driver.viewport().lookFrom(20, 25);
    commands({"view.second", "view.frame-selected", "gizmo.curl"});
    takeWindow(driver, folder, "job-fingers.png");

    driver.editor().perform(
        "Transfer from File",
        Step{"transfer", {}}.with("from", utf8Of(projectPath("tests/data/humanoid.fbx"))).with("select-filled", "on"));
    driver.viewport().lookFrom(0, 4);
    commands({"gizmo.curl", "view.all-bones", "view.frame-all"});
    takeWindow(driver, folder, "job-transfer.png");
}

/// Goes through the tutorial on the sample rig.
void takePictures(const Path& folder) {
    Driver driver({1366, 768});
    const auto take = [&](const char* name) { takeWindow(driver, folder, name); };
    const auto headOf = [&](const char* bone) {
        return driver.editor().document().evaluatedPose()->head(boneNamed(driver.state(), bone));
    };
    openSample(driver);
    driver.find<QSlider>()->setValue(24);
    driver.chooseBone("upper_arm.R");
    driver.command("view.wireframe");
    driver.viewport().frameSelected();
    const Camera wholeTrunk{
        .target = headOf("spine2") + glm::vec3(0, 0.17f, 0), .yawDegrees = -8, .pitchDegrees = 8, .height = 1.25f};
    driver.viewport().camera() = wholeTrunk;
    driver.move(driver.pixelOf(glm::mix(headOf("upper_arm.R"), headOf("chest"), 0.35f)));
    take("painting.png");

    driver.command("window.problems");
    auto* problems = driver.find<ProblemsPanel>();
    Driver::waitUntil([&] { return problems->isUpToDate(); });
    auto* list = problems->findChild<QListWidget*>();
    driver.click(list->viewport(), list->visualItemRect(list->item(2)).center());
    driver.clickButton("Show");
    take("problems.png");

    driver.command("select.none");
    driver.command("window.weight-tools");
    driver.clickButton("Keep Shape");
    take("fix-deforms.png");

    for (const auto& [layer, bone] : {std::pair("Spine", "spine2"), {"Head", "head"}, {"Right arm", "upper_arm.R"}}) {
        driver.editor().perform(
            layer, {Step{"add-layer"}.with("name", layer), Step{"select"}.with("bone", bone), Step{"smooth"}});
    }
    driver.command("select.none");
    driver.chooseBone("upper_arm.R");
    driver.command("window.layers");
    driver.viewport().camera() = wholeTrunk;
    take("layers.png");
}

/// A shoulder in rigid blocks, and the same after Optimize: in the plain material, and by distortion.
void takeShoulder(const Path& folder) {
    Driver driver({1000, 700});
    driver.window().files().openSample();
    Driver::waitUntil([&] { return driver.viewport().renderer() != nullptr; });
    for (const char* id : {"view.smooth-edges", "view.skeleton"}) driver.command(id);
    const auto perform = [&](const char* step) { driver.editor().perform(step, parseStep(step)); };
    for (const char* step : {"limit max=1 method=drop", "pose bind", "pose bone=upper_arm.L rotate=70,0,0"})
        perform(step);
    const glm::vec3 shoulder =
        driver.editor().document().evaluatedPose()->head(boneNamed(driver.state(), "upper_arm.L"));
    driver.viewport().camera() = {.target = shoulder, .yawDegrees = 15, .pitchDegrees = 10, .height = 0.6f};
    const QSize tile(330, 330);
    QImage picture(4 * tile.width(), tile.height(), QImage::Format_RGB32);
    QPainter painter(&picture);
    for (const int column : {0, 1}) {
        if (column == 1) perform("optimize");
        for (const auto& [view, place] :
             {std::pair("view.material", column), std::pair("view.distortion", column + 2)}) {
            driver.command(view);
            Driver::settle();
            const QImage frame = driver.viewport().grabFramebuffer();
            const int side = frame.height() * 3 / 4;
            painter.drawImage(QRect(QPoint(place * tile.width(), 0), tile),
                              frame.copy((frame.width() - side) / 2, (frame.height() - side) / 2, side, side)
                                  .scaled(tile, Qt::KeepAspectRatio, Qt::SmoothTransformation));
        }
    }
    picture.save(qtPath(folder / "pictures/optimize.png"));
}

/// The manual's table of keys, from the commands themselves.
std::string shortcutTable() {
    MainWindow window;
    QString text =
        "# Shortcuts\n\nEdit > Shortcuts switches the preset and changes any key. The mouse is in "
        "[Painting](painting.md).\n"
        "`./dev docs` writes this page.\n\n| Command | Blender | Maya |\n|---|---|---|\n";
    for (const QAction* action : window.commands().all()) {
        const auto keysIn = [&](Keymap keymap) {
            QStringList keys;
            for (const QKeySequence& key : window.commands().presetKeys(action->objectName(), keymap))
                keys << "`" + key.toString() + "`";
            return keys.join(", ");
        };
        const QString family = titled(action->objectName().section('.', 0, 0).toStdString());
        if (!keysIn(Keymap::Blender).isEmpty())
            text += "| " + family + ": " + action->iconText() + " | " + keysIn(Keymap::Blender) + " | " +
                    keysIn(Keymap::Maya) + " |\n";
    }
    return text.toStdString();
}

}  // namespace
}  // namespace sinew::testing

// sinew_pictures DOCS writes the manual's pictures and its page of shortcuts.
int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const sinew::Path docs = sinew::pathFromUtf8(argv[1]);
    const sinew::testing::Sandbox sandbox;
    const QApplication application(argc, argv);
    sinew::applyTheme();
    std::filesystem::create_directories(docs / "pictures");
    sinew::testing::takePictures(docs);
    sinew::testing::takeShoulder(docs);
    sinew::testing::takeDressing(docs);
    sinew::testing::takeJobs(docs);
    sinew::writeFile(docs / "shortcuts.md", sinew::testing::shortcutTable());
    return 0;
}
