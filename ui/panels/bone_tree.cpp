#include "ui/panels/bone_tree.h"

#include <QEvent>
#include <QHeaderView>
#include <QScopedValueRollback>

#include "core/base/text.h"
#include "ui/widgets/text.h"
#include "ui/window/theme.h"

namespace sinew {
namespace {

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

Channel BoneTree::channelOf(const QTreeWidgetItem* item) const {
    const uint32_t index = item->data(Name, Qt::UserRole).toUInt();
    return index < skeleton_->bones.size() ? Channel(BoneId(index)) : MaskId(index - skeleton_->bones.size());
}

QTreeWidgetItem* BoneTree::itemOf(Channel channel) const {
    const auto* mask = std::get_if<MaskId>(&channel);
    return items_[mask != nullptr ? skeleton_->bones.size() + *mask : size_t(std::get<BoneId>(channel))];
}

void BoneTree::choose(const Channels& channels) {
    if (const auto* mask = std::get_if<MaskId>(&channels.front())) {
        editor_.chooseMask(*mask);
        return;
    }
    std::vector<BoneId> bones;
    for (const Channel& channel : channels) {
        if (const auto* bone = std::get_if<BoneId>(&channel)) bones.push_back(*bone);
    }
    editor_.choose(std::move(bones));
}

void BoneTree::rebuild() {
    const QScopedValueRollback guard(updating_, true);
    skeleton_ = editor_.state().skeleton;
    maskNames_ = namesOf(editor_.state().masks);
    clear();
    items_.clear();
    QList<QTreeWidgetItem*> tops;
    const auto add = [&](const std::string& name, BoneId parent) {
        const bool nested = parent != kNone && searched_.isEmpty();
        auto* item = new QTreeWidgetItem(nested ? items_[parent] : nullptr, {qt(name)});
        item->setData(Name, Qt::UserRole, uint(items_.size()));
        item->setToolTip(Name, plainTip(qt(name)));
        items_.push_back(item);
        if (!nested) tops << item;
    };
    for (const Bone& bone : skeleton_->bones) add(bone.name, bone.parent);
    for (const std::string& name : maskNames_) {
        add(name, kNone);
        items_.back()->setIcon(Name, icon("venetian-mask"));
    }
    addTopLevelItems(tops);
    for (QTreeWidgetItem* item : tops) item->setHidden(!item->text(Name).contains(searched_, Qt::CaseInsensitive));
    expandAll();
    drawnRules_.reset();
}

void BoneTree::refresh() {
    const auto& state = editor_.state();
    const bool rebuilds = skeleton_ != state.skeleton || maskNames_ != namesOf(state.masks);
    if (rebuilds) rebuild();
    const QScopedValueRollback guard(updating_, true);
    const bool sameRules = std::exchange(drawnRules_, state.rules) == state.rules;
    for (QTreeWidgetItem* item : items_) {
        const Channel channel = channelOf(item);
        item->setCheckState(Lock, state.isLocked(channel) ? Qt::Checked : Qt::Unchecked);
        item->setForeground(Name, state.isLocked(channel) ? QBrush(QColor(0xe0, 0x8a, 0x85)) : QBrush());
        const auto* bone = std::get_if<BoneId>(&channel);
        if (bone == nullptr) continue;
        item->setCheckState(Deform, state.rules.bones[*bone].deforms ? Qt::Checked : Qt::Unchecked);
        if (sameRules) continue;
        item->setIcon(Name,
                      *bone == state.rules.sink ? icon("circle-arrow-down", QColor(0x73, 0xf2, 0xff)) : swatch(*bone));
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
    if (first != items_.end()) choose({channelOf(*first)});
}

void BoneTree::showChoice() {
    if (choosing_ || editor_.chosenChannels().empty()) return;
    const QScopedValueRollback guard(updating_, true);
    const Channels chosen = editor_.chosenChannels();
    const bool inView = viewport()->rect().contains(0, visualItemRect(itemOf(chosen.front())).center().y());
    setCurrentItem(itemOf(chosen.front()), Name, QItemSelectionModel::Clear);
    for (const Channel channel : chosen) itemOf(channel)->setSelected(true);
    scrollToItem(currentItem(), inView ? EnsureVisible : PositionAtCenter);
}

void BoneTree::takeChoice() {
    if (updating_) return;
    Channels channels;
    for (const QTreeWidgetItem* item : selectedItems())
        channels.insert(item == currentItem() ? channels.begin() : channels.end(), channelOf(item));
    if (channels.empty()) {
        QMetaObject::invokeMethod(this, &BoneTree::showChoice, Qt::QueuedConnection);
        return;
    }
    const QScopedValueRollback guard(choosing_, true);
    choose(channels);
}

void BoneTree::takeSwitch(QTreeWidgetItem* item, int column) {
    if (updating_ || column == Name) return;
    const bool on = item->checkState(column) == Qt::Checked;
    Step step{on ? "lock" : "unlock", {}};
    if (column == Deform) step = Step{"deform", {}}.withSwitch("enabled", on);
    // A tick on one of several selected bones goes for them all.
    for (const Channel channel : item->isSelected() ? editor_.chosenChannels() : Channels{channelOf(item)})
        step.with("bone", editor_.state().nameOf(channel));
    const QString lockLabel = on ? tr("Lock") : tr("Unlock");
    editor_.perform(column == Deform ? tr("Deform Switch") : lockLabel, step);
}

}  // namespace sinew
