#include "ui/panels/mesh_tree.h"

#include <QHeaderView>
#include <QMouseEvent>

#include "core/base/text.h"
#include "ui/widgets/text.h"
#include "ui/window/theme.h"

namespace sinew {
namespace {

void addMeshesUnder(const QTreeWidgetItem& item, std::vector<MeshId>& meshes) {
    if (item.childCount() == 0) meshes.emplace_back(item.data(MeshTree::Name, Qt::UserRole).toUInt());
    for (int child = 0; child < item.childCount(); ++child) addMeshesUnder(*item.child(child), meshes);
}

QString skinOf(const State& state, MeshId mesh) {
    if (state.skeleton->instances[mesh].skinned()) return MeshTree::tr("skinned");
    switch (state.rig->roles[mesh]) {
        case MeshRole::Part: return MeshTree::tr("no skin");
        case MeshRole::OnBone: return MeshTree::tr("on a bone");
        case MeshRole::Animated: return MeshTree::tr("prop");
        case MeshRole::Scenery: break;
    }
    return MeshTree::tr("scenery");
}

QTreeWidgetItem* addRow(QTreeWidgetItem* parent, const QString& name) {
    auto* item = new QTreeWidgetItem(parent, {name});
    // So a row shows the ticks of those under it. A click is taken by the tree itself.
    item->setFlags((item->flags() | Qt::ItemIsAutoTristate) & ~Qt::ItemIsUserCheckable);
    item->setToolTip(MeshTree::Name, plainTip(name));
    item->setExpanded(true);
    return item;
}

}  // namespace

MeshTree::MeshTree(Editor& editor) : editor_(editor) {
    setAccessibleName(tr("Meshes"));
    setHeaderLabels({tr("Mesh"), tr("Vertices"), tr("Skin"), {}, {}});
    headerItem()->setIcon(Shown, icon("eye"));
    headerItem()->setIcon(Lock, icon("lock"));
    headerItem()->setToolTip(Shown, tr("Shown: edits reach only these"));
    headerItem()->setToolTip(Lock, tr("Locked: no brush or operation changes this mesh"));
    header()->setStretchLastSection(false);
    header()->setMinimumSectionSize(20);
    header()->setSectionsMovable(false);
    header()->setSectionResizeMode(QHeaderView::Fixed);
    header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    setColumnWidth(Vertices, fontMetrics().horizontalAdvance("000,0000") + 6);
    setColumnWidth(Skin, fontMetrics().horizontalAdvance(tr("on a bone")) + 8);
    for (const Column column : {Shown, Lock}) setColumnWidth(column, 24);
    setIndentation(9);
    setIconSize({12, 12});
    setUniformRowHeights(true);
    setTextElideMode(Qt::ElideMiddle);
    setSelectionMode(ExtendedSelection);
    setContextMenuPolicy(Qt::ActionsContextMenu);

    connect(&editor, &Editor::edited, this, &MeshTree::refresh);
    // By a click or by the arrow keys. With several rows highlighted, the rigger is about to do something else.
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
        if (selectedItems().size() == 1) switchTo(*selectedItems().front());
    });
}

std::vector<MeshId> MeshTree::chosenMeshes() const {
    std::vector<MeshId> meshes;
    for (const QTreeWidgetItem* item : selectedItems()) addMeshesUnder(*item, meshes);
    return meshes;
}

Step MeshTree::naming(Step step, std::span<const MeshId> meshes) const {
    for (const MeshId mesh : meshes) step.with("mesh", editor_.state().skeleton->instances[mesh].name);
    return step;
}

void MeshTree::rebuild() {
    const QSignalBlocker quiet(this);
    clear();
    const sinew::State& state = editor_.state();
    assembly_ = state.assembly;
    skeleton_ = state.skeleton;
    items_.assign(assembly_->places().size(), nullptr);
    const Rig& rig = *state.rig;
    std::map<std::pair<QTreeWidgetItem*, QString>, QTreeWidgetItem*> holders;
    const auto rowUnder = [&](QTreeWidgetItem* parent, const QString& name) {
        QTreeWidgetItem*& row = holders[{parent, name}];
        return row != nullptr ? row : row = addRow(parent, name);
    };
    for (const Assembly::Character& character : assembly_->characters()) {
        // A scene lists its files at the top, so that one click locks a whole file.
        const auto topOf = [&](MeshId mesh) {
            if (!rig.fileNames.empty()) return qt(rig.fileNames[rig.fileOfMesh[mesh]]);
            return assembly_->characters().size() > 1 ? qt(character.name) : tr("Character");
        };
        std::vector<MeshId> meshes = character.meshes;
        std::ranges::stable_sort(meshes, {}, [&](MeshId mesh) { return assembly_->places()[mesh].lod; });
        for (const MeshId mesh : meshes) {
            const MeshPlace& place = assembly_->places()[mesh];
            QTreeWidgetItem* holder = rowUnder(invisibleRootItem(), topOf(mesh));
            if (place.lod != kNone) holder = rowUnder(holder, tr("LOD %1").arg(place.lod));
            if (!place.group.empty()) holder = rowUnder(holder, qt(place.group));
            QTreeWidgetItem& item = *(items_[mesh] = addRow(holder, qt(skeleton_->instances[mesh].name)));
            item.setData(Name, Qt::UserRole, uint32_t(mesh));
            item.setText(Vertices, locale().toString(state.surface().meshes[mesh].vertices.size()));
            item.setTextAlignment(Vertices, Qt::AlignRight | Qt::AlignVCenter);
            item.setText(Skin, skinOf(state, mesh));
        }
    }
}

void MeshTree::refresh() {
    const sinew::State& state = editor_.state();
    if (state.assembly != assembly_ || state.skeleton != skeleton_) rebuild();
    for (MeshId mesh = 0; mesh < items_.size(); ++mesh) {
        QTreeWidgetItem& item = *items_[mesh];
        item.setCheckState(Shown, state.isShown(mesh) ? Qt::Checked : Qt::Unchecked);
        item.setCheckState(Lock, state.lockedMeshes.contains(mesh) ? Qt::Checked : Qt::Unchecked);
        item.setForeground(Name, state.isShown(mesh) ? palette().text() : palette().placeholderText());
    }
}

void MeshTree::mousePressEvent(QMouseEvent* event) {
    const QModelIndex index = indexAt(event->pos());
    if (index.isValid() && index.column() >= Shown && event->button() == Qt::LeftButton) {
        toggle(*itemFromIndex(index), Column(index.column()));
    } else {
        QTreeWidget::mousePressEvent(event);
    }
}

void MeshTree::toggle(const QTreeWidgetItem& item, Column column) {
    std::vector<MeshId> meshes;
    addMeshesUnder(item, meshes);
    const bool on = item.checkState(column) != Qt::Checked;
    if (column == Lock) {
        editor_.perform(on ? tr("Lock Mesh") : tr("Unlock Mesh"), naming(Step{on ? "lock" : "unlock", {}}, meshes));
        return;
    }
    std::vector<bool> shown = editor_.state().shownMeshes();
    for (const MeshId mesh : meshes) shown[mesh] = on;
    editor_.show(shown);
}

void MeshTree::switchTo(const QTreeWidgetItem& item) {
    std::vector<MeshId> meshes;
    addMeshesUnder(item, meshes);
    if (std::ranges::any_of(meshes, [&](MeshId mesh) { return editor_.state().isShown(mesh); })) return;
    std::vector<bool> shown = editor_.state().shownMeshes();
    assembly_->switchToMesh(shown, meshes.front());
    editor_.show(shown);
}

}  // namespace sinew
