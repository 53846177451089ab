#include <QComboBox>

#include "tests/support/assemblies.h"
#include "tests/window/testing.h"
#include "ui/panels/mesh_tree.h"

namespace sinew::testing {
namespace {

class MeshesTab : public Window {
protected:
    void openRig(const RigBuilder& builder) {
        openBytes("rig.glb", builder.glb());
        command("window.meshes");
    }
    void clickCell(const std::string& mesh, MeshTree::Column column) {
        auto* tree = find<MeshTree>();
        const QRect row = tree->visualItemRect(tree->itemOf(meshNamed(state(), mesh)));
        click(tree->viewport(),
              {tree->columnViewportPosition(column) + tree->columnWidth(column) / 2, row.center().y()});
        settle();
    }
    size_t changed(const std::string& mesh) { return changedOn(editor().document().opened(), state(), mesh); }
    void dabAt(float x) { click(pixelOf(glm::vec3(x, 1.4f, 0.07f))); }
};

TEST_F(MeshesTab, OneOutfitIsShownAtATimeAndOnlyThatIsPainted) {
    openRig(withOutfits());
    EXPECT_THAT(state().shownMeshes(), ElementsAre(true, true, false));
    clickCell("Armour", MeshTree::Name);
    EXPECT_THAT(state().shownMeshes(), ElementsAre(true, false, true));
    EXPECT_EQ(undoSteps(), 0U);
    chooseBone("hips");
    dabAt(0.5f);
    EXPECT_GT(changed("Armour"), 0U);
    EXPECT_EQ(changed("Tunic"), 0U);
    EXPECT_THAT(editor().document().stepFile(), HasSubstr("show mesh=Trunk mesh=Armour"));
}

TEST_F(MeshesTab, ALockedMeshTakesNoPaintAndSaysSo) {
    openRig(withOutfits());
    clickCell("Tunic", MeshTree::Lock);
    chooseBone("hips");
    dabAt(0.5f);
    EXPECT_EQ(changedVertices(), 0U);
    EXPECT_THAT(lastWarning().toStdString(), HasSubstr("locked"));
}

TEST_F(MeshesTab, UpdateLodsCarriesThePaintToTheLevelsThatAreNotShown) {
    openRig(withLods());
    chooseBone("chest");
    dabAt(0.5f);
    ASSERT_EQ(changed("Body_LOD1"), 0U);
    clickButton("Update LODs");
    waitUntil([&] { return undoSteps() == 2; });
    EXPECT_GT(changed("Body_LOD1"), 0U);
    clickCell("Body_LOD1", MeshTree::Name);
    EXPECT_THAT(state().shownMeshes(), ElementsAre(false, true, false));
    EXPECT_EQ(find<QComboBox>("lods")->currentText(), "LOD 1");
}

TEST_F(MeshesTab, MirrorReadsTheSideThatWasLastEdited) {
    openRig(scarecrow());
    chooseBone("hips");
    dabAt(-0.5f);
    command("weights.mirror");
    waitUntil([&] { return undoSteps() == 2; });
    EXPECT_GT(shareOf(state(), vertexNear(state(), {0.5f, 1.4f, 0.07f}), "hips"), 0.1f);
}

}  // namespace
}  // namespace sinew::testing
