#include "ui/panels/meshes_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>

#include "ui/panels/mesh_tree.h"
#include "ui/widgets/controls.h"

namespace sinew {

MeshesPanel::MeshesPanel(Editor& editor, Actions& actions)
    : editor_(editor),
      tree_(new MeshTree(editor)),
      lods_(comboBox({}, tr("The level of detail that is shown"), [this](int index) { switchToLod(index); })),
      update_(button(tr("Update LODs"), actions["weights.update-lods"]->toolTip(),
                     [action = actions["weights.update-lods"]] { action->trigger(); })),
      solo_(button({}, tr("Show only the highlighted meshes, or again what was shown before"), [this] { solo(); })) {
    lods_->setObjectName("lods");
    auto* top = new QHBoxLayout;
    top->addWidget(lods_, 1);
    top->addWidget(update_);
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(solo_);
    bottom->addWidget(button(tr("Select"), tr("Select the vertices of the highlighted meshes"), [this] { select(); }));
    bottom->addWidget(makeArrangeButton());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 4, 6, 4);
    layout->setSpacing(3);
    layout->addLayout(top);
    layout->addWidget(tree_, 1);
    layout->addLayout(bottom);
    connect(&editor, &Editor::edited, this, &MeshesPanel::refresh);
    connect(&editor, &Editor::opened, this, [this] { soloed_.clear(); });
}

QWidget* MeshesPanel::makeArrangeButton() {
    auto* made = new QPushButton(tr("Arrange"));
    made->setToolTip(tr("Correct which of the highlighted meshes are worn together"));
    made->setMenu(new QMenu(made));
    for (const auto& [as, text] : {std::pair("always-worn", tr("Always Worn")),
                                   {"outfits", tr("Each an Outfit")},
                                   {"one-outfit", tr("Parts of One Outfit")},
                                   {"lods", tr("Each a LOD")},
                                   {"one-character", tr("Of One Character")},
                                   {"found", tr("All as Found")}}) {
        tree_->addAction(made->menu()->addAction(text, this, [this, as] {
            const Step step = tree_->naming(Step{"arrange", {}}.with("as", as), tree_->chosenMeshes());
            const std::vector<MeshId> chosen = tree_->chosenMeshes();
            if (!editor_.perform(tr("Arrange Meshes"), step)) return;
            std::vector<bool> shown = editor_.state().assembly->firstLooks();
            if (!chosen.empty()) editor_.state().assembly->switchToMesh(shown, chosen.front());
            editor_.show(shown);
        }));
    }
    return made;
}

std::vector<MeshId> MeshesPanel::chosenMeshes() {
    std::vector<MeshId> meshes = tree_->chosenMeshes();
    if (meshes.empty()) editor_.warn(tr("Click a mesh in the list first."));
    return meshes;
}

void MeshesPanel::switchToLod(int index) {
    std::vector<bool> shown = editor_.state().shownMeshes();
    const Assembly& assembly = *editor_.state().assembly;
    for (CharacterId character = 0; character < assembly.characters().size(); ++character)
        assembly.switchToLod(shown, character, levels_[size_t(index)]);
    editor_.show(shown);
}

void MeshesPanel::solo() {
    if (editor_.state().shownMeshes() == soloed_) {
        soloed_.clear();
        editor_.show(beforeSolo_);
    } else if (const std::vector<MeshId> meshes = chosenMeshes(); !meshes.empty()) {
        beforeSolo_ = editor_.state().shownMeshes();
        soloed_.assign(beforeSolo_.size(), false);
        for (const MeshId mesh : meshes) soloed_[mesh] = true;
        editor_.show(soloed_);
    }
}

void MeshesPanel::select() {
    if (const std::vector<MeshId> meshes = chosenMeshes(); !meshes.empty())
        editor_.perform(tr("Select Mesh"), tree_->naming(Step{"select", {}}, meshes));
}

void MeshesPanel::refresh() {
    const State& state = editor_.state();
    std::set<uint32_t> levels;
    std::set<uint32_t> shown;
    for (MeshId mesh = 0; mesh < state.surface().meshes.size(); ++mesh) {
        const uint32_t lod = state.assembly->places()[mesh].lod;
        if (lod != kNone) levels.insert(lod);
        if (lod != kNone && state.isShown(mesh)) shown.insert(lod);
    }
    if (!std::ranges::equal(levels, levels_)) {
        levels_.assign_range(levels);
        lods_->clear();
        for (const uint32_t level : levels_) lods_->addItem(tr("LOD %1").arg(level));
    }
    lods_->setCurrentIndex(shown.size() == 1 ? int(std::ranges::find(levels_, *shown.begin()) - levels_.begin()) : -1);
    for (QWidget* control : std::array<QWidget*, 2>{lods_, update_}) control->setVisible(levels_.size() > 1);
    solo_->setText(state.shownMeshes() == soloed_ ? tr("End Solo") : tr("Solo"));
}

}  // namespace sinew
