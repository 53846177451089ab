#include "ui/panels/bone_tree.h"

#include <QEvent>
#include <QHeaderView>
#include <QScopedValueRollback>

#include "ui/widgets/text.h"
#include "ui/window/theme.h"

namespace sinew {
namespace {

BoneId boneOf(const QTreeWidgetItem* item) { return item->data(BoneTree::Name, Qt::UserRole).toUInt(); }

QIcon swatch(BoneId bone) {
    QPixmap pixmap(8, 8);
    pixmap.fill(qt(boneColour(bone)));
    QIcon made(pixmap);
    made.addPixmap(pixmap, QIcon::Selected);
    return made;
}

}  // namespace

BoneTree::BoneTree(Editor& editor) : editor_(editor) {
    setAccessibleName(tr("Bones"));
    setHeaderLabels({tr("Bone"), {}, {}});
    headerItem()->setIcon(Lock, icon("lock"));
    headerItem()->setIcon(Deform, icon("bone"));
    headerItem()->setToolTip(Lock, tr("Locked: no brush or operation changes this bone's share"));
    headerItem()->setToolTip(Deform, tr("Deform: this bone moves the mesh"));
    header()->setStretchLastSection(false);
    header()->setMinimumSectionSize(20);
    header()->setSectionsMovable(false);
    header()->setSectionResizeMode(QHeaderView::Fixed);
    header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    for (const Column column : {Lock, Deform}) setColumnWidth(column, 24);
    setIndentation(9);
    setIconSize({12, 12});
    setUniformRowHeights(true);
    setTextElideMode(Qt::ElideMiddle);
    setSelectionMode(ExtendedSelection);
    setContextMenuPolicy(Qt::ActionsContextMenu);

    connect(&editor, &Editor::edited, this, &BoneTree::refresh);
    connect(&editor, &Editor::chosenChanged, this, &BoneTree::showChoice);
    connect(this, &QTreeWidget::itemSelectionChanged, this, &BoneTree::takeChoice);
    connect(this, &QTreeWidget::itemChanged, this, &BoneTree::takeSwitch);
}

QItemSelectionModel::SelectionFlags BoneTree::selectionCommand(const QModelIndex& index, const QEvent* event) const {
    // Ticking another bone's lock should not make it the one that is painted.
    const bool onSwitch = event != nullptr && event->isSinglePointEvent() && index.column() != Name;
    return onSwitch ? QItemSelectionModel::NoUpdate : QTreeWidget::selectionCommand(index, event);
}

void BoneTree::rebuild() {
    const QScopedValueRollback guard(updating_, true);
    skeleton_ = editor_.state().skeleton;
    clear();
    items_.clear();
    QList<QTreeWidgetItem*> tops;
    for (const Bone& bone : skeleton_->bones) {
        const bool nested = bone.parent != kNone && searched_.isEmpty();
        auto* item = new QTreeWidgetItem(nested ? items_[bone.parent] : nullptr, {qt(bone.name)});
        item->setData(Name, Qt::UserRole, uint(items_.size()));
        item->setToolTip(Name, plainTip(qt(bone.name)));
        items_.push_back(item);
        if (!nested) tops << item;
    }
    addTopLevelItems(tops);
    for (QTreeWidgetItem* item : tops) item->setHidden(!item->text(Name).contains(searched_, Qt::CaseInsensitive));
    expandAll();
    drawnRules_.reset();
}

void BoneTree::refresh() {
    const auto& state = editor_.state();
    const bool rebuilds = skeleton_ != state.skeleton;
    if (rebuilds) rebuild();
    const QScopedValueRollback guard(updating_, true);
    const bool sameRules = std::exchange(drawnRules_, state.rules) == state.rules;
    for (BoneId bone = 0; bone < items_.size(); ++bone) {
        QTreeWidgetItem* item = items_[bone];
        const bool mask = skeleton_->bones[bone].isMask();
        item->setCheckState(Lock, state.rules.bones[bone].locked ? Qt::Checked : Qt::Unchecked);
        if (!mask) item->setCheckState(Deform, state.rules.bones[bone].deforms ? Qt::Checked : Qt::Unchecked);
        if (sameRules) continue;
        QIcon mark = mask ? icon("venetian-mask") : swatch(bone);
        if (bone == state.rules.sink) mark = icon("circle-arrow-down", QColor(0x73, 0xf2, 0xff));
        item->setIcon(Name, mark);
        item->setForeground(Name, state.rules.bones[bone].locked ? QBrush(QColor(0xe0, 0x8a, 0x85)) : QBrush());
    }
    if (rebuilds) showChoice();
}

void BoneTree::search(const QString& text) {
    searched_ = text.trimmed();
    skeleton_.reset();
    if (editor_.isOpen()) refresh();
}

void BoneTree::chooseFirstShown() {
    const auto exact = std::ranges::find_if(items_, [&](const QTreeWidgetItem* item) {
        return item->text(Name).compare(searched_, Qt::CaseInsensitive) == 0;
    });
    const auto first = exact != items_.end() ? exact : std::ranges::find_if(items_, [](const QTreeWidgetItem* item) {
        return !item->isHidden();
    });
    if (first != items_.end()) editor_.choose({boneOf(*first)});
}

void BoneTree::showChoice() {
    if (choosing_) return;
    const QScopedValueRollback guard(updating_, true);
    const bool inView = viewport()->rect().contains(0, visualItemRect(items_[editor_.activeBone()]).center().y());
    setCurrentItem(items_[editor_.activeBone()], Name, QItemSelectionModel::Clear);
    for (const BoneId bone : editor_.chosenBones()) items_[bone]->setSelected(true);
    scrollToItem(currentItem(), inView ? EnsureVisible : PositionAtCenter);
}

void BoneTree::takeChoice() {
    if (updating_) return;
    std::vector<BoneId> bones;
    for (const QTreeWidgetItem* item : selectedItems())
        bones.insert(item == currentItem() ? bones.begin() : bones.end(), boneOf(item));
    if (bones.empty()) {
        QMetaObject::invokeMethod(this, &BoneTree::showChoice, Qt::QueuedConnection);
        return;
    }
    const QScopedValueRollback guard(choosing_, true);
    editor_.choose(std::move(bones));
}

void BoneTree::takeSwitch(QTreeWidgetItem* item, int column) {
    if (updating_ || column == Name) return;
    const bool on = item->checkState(column) == Qt::Checked;
    Step step{on ? "lock" : "unlock", {}};
    if (column == Deform) step = Step{"deform", {}}.withSwitch("enabled", on);
    // A tick on one of several selected bones goes for them all.
    for (const BoneId bone : item->isSelected() ? editor_.chosenBones() : std::vector{boneOf(item)})
        step.with("bone", skeleton_->bones[bone].name);
    const QString lockLabel = on ? tr("Lock") : tr("Unlock");
    editor_.perform(column == Deform ? tr("Deform Switch") : lockLabel, step);
}

}  // namespace sinew
