#include "tests/window/testing.h"
#include "ui/panels/mesh_tree.h"

namespace sinew::testing {
namespace {

using Scenes = Window;

TEST_F(Scenes, AFileWithNoSkeletonTakesEveryCommandAndThenASkeleton) {
    openBytes("jacket.fbx", readFile(projectPath("assets/jacket.fbx")));
    const glm::vec2 middle = pixelOf(VertexId(0));
    drag({middle, middle + 20.0f});
    EXPECT_THAT(lastWarning().toStdString(), HasSubstr("no bone to paint"));
    for (const QAction* action : window().commands().all()) {
        const QString id = action->objectName();
        if (action->text().endsWith(QChar(0x2026)) || id.startsWith("file.") || id.startsWith("help.") ||
            id == "window.about")
            continue;
        command(id);
        move(middle);
        click(middle, {}, Qt::RightButton);
    }
    editor().moveInHistory(0);
    perform(withFile("transfer", "from", projectPath("assets/sample.glb")) + " align=auto");
    EXPECT_TRUE(editor().hasBones());
    keys("Ctrl+Z");
    EXPECT_FALSE(editor().hasBones());
}

TEST_F(Scenes, OneSaveWritesEachFileThatChangedAndRecoveryOpensThemAll) {
    openBytes("body.glb", readFile(projectPath("assets/sample.glb")));
    writeFile(folder / "jacket.fbx", readFile(projectPath("assets/jacket.fbx")));
    ASSERT_TRUE(window().files().addToScene(qtPath(folder / "jacket.fbx")));
    EXPECT_EQ(find<MeshTree>()->topLevelItem(1)->text(MeshTree::Name), "jacket.fbx");
    for (const char* step : {"lock file=body.glb", "select mesh=Jacket", "transfer mesh=Body align=auto"})
        perform(step);
    waitUntil([&] {
        return std::ranges::any_of(std::filesystem::directory_iterator(Recovery::folder()), [](const auto& file) {
            return file.path().extension() == ".sinew" && readFile(file.path()).contains("\"fit\"") &&
                   readFile(file.path()).contains("jacket.fbx");
        });
    });
    keys("Ctrl+S");
    EXPECT_FALSE(editor().document().isModified());
    EXPECT_THAT(folder.files(), ::testing::Not(Contains(HasSubstr("body.glb."))));
    EXPECT_TRUE(testing::open(folder / "jacket.fbx").state.isSkinned(0));
}

}  // namespace
}  // namespace sinew::testing
