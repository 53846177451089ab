#include "ui/panels/bone_tree.h"

#include <QEvent>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QSettings>

#include "core/base/text.h"
#include "ui/session/bone_listing.h"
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

BoneTree::BoneTree(Editor& editor) : editor_(editor), pinned_(QSettings().value("bones/pinned").toStringList()) {
    setToolTip(tr("Click a bone to paint it. Ctrl or Shift selects several."));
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
    connect(&editor, &Editor::bonesCounted, this, &BoneTree::applyFilter);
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
    const QString& prefix = editor_.bonePrefix();
    headerItem()->setText(Name, prefix.isEmpty() ? tr("Bone") : prefix + QChar(0x2026));
    setRootIsDecorated(!isFlat());
    const auto add = [&](const std::string& name, BoneId parent) {
        const bool nested = parent != kNone && !isFlat();
        auto* item = new QTreeWidgetItem(
            nested ? items_[parent] : nullptr,
            {items_.size() < skeleton_->bones.size() ? editor_.shortName(BoneId(items_.size())) : qt(name)});
        QFont font;
        font.setBold(pinned_.contains(qt(name)));
        if (font.bold()) item->setFont(Name, font);
        item->setData(Name, Qt::UserRole, uint(items_.size()));
        item->setToolTip(Name, plainTip(qt(name)));
        items_.push_back(item);
        if (!nested) tops << item;
    };
    for (const auto& [bone, holder] : std::views::zip(skeleton_->bones, listedUnder(*skeleton_)))
        add(bone.name, holder);
    for (const std::string& name : maskNames_) {
        add(name, kNone);
        items_.back()->setIcon(Name, icon("venetian-mask"));
    }
    addTopLevelItems(tops);
    applyFilter();
    expandAll();
    drawnRules_.reset();
}

std::vector<bool> BoneTree::passingFilter() const {
    const sinew::State& state = editor_.state();
    std::vector<bool> passes(items_.size(), filter_ <= Filter::Flat);
    for (BoneId bone = 0; bone < skeleton_->bones.size(); ++bone) {
        if (filter_ == Filter::Weighted)
            passes[bone] = bone < editor_.verticesByBone().size() && editor_.verticesByBone()[bone] > 0;
        if (filter_ == Filter::UnderBrush) passes[bone] = std::ranges::contains(underBrush_, bone);
        if (filter_ == Filter::Unlocked) passes[bone] = !state.isLocked(bone);
        if (filter_ == Filter::Pinned) passes[bone] = pinned_.contains(qt(state.nameOf(bone)));
    }
    for (const VertexId vertex :
         filter_ == Filter::OnSelection ? state.selection.selected() : std::vector<VertexId>()) {
        for (const Influence& influence : state.weights[vertex]) passes[influence.bone] = true;
    }
    return passes;
}

void BoneTree::applyFilter() {
    if (!editor_.isOpen() || skeleton_ != editor_.state().skeleton || maskNames_.size() != editor_.state().masks.size())
        return;
    const QScopedValueRollback guard(updating_, true);
    for (const auto& [item, passes] : std::views::zip(items_, passingFilter())) {
        const Channel channel = channelOf(item);
        const bool hides = !passes || !qt(editor_.state().nameOf(channel)).contains(searched_, Qt::CaseInsensitive);
        if (item->isHidden() != hides) item->setHidden(hides);
        const auto* bone = std::get_if<BoneId>(&channel);
        const bool isIdle = bone != nullptr && *bone < editor_.idleBones().size() && editor_.idleBones()[*bone];
        item->setForeground(Name, editor_.state().isLocked(channel) ? QBrush(QColor(0xe0, 0x8a, 0x85))
                                  : isIdle                          ? QBrush(QColor(0x85, 0x89, 0x92))
                                                                    : QBrush());
    }
}

void BoneTree::setFilter(Filter filter) {
    filter_ = filter;
    search(searched_);
}

void BoneTree::setUnderBrush(std::vector<BoneId> bones) {
    underBrush_ = std::move(bones);
    applyFilter();
}

void BoneTree::togglePins() {
    const bool pins = editor_.hasBones() && !pinned_.contains(qt(editor_.state().nameOf(editor_.activeBone())));
    for (const BoneId bone : editor_.chosenBones()) {
        pinned_.removeAll(qt(editor_.state().nameOf(bone)));
        if (pins) pinned_ << qt(editor_.state().nameOf(bone));
    }
    QSettings().setValue("bones/pinned", pinned_);
    search(searched_);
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
        return QStringList{item->text(Name), qt(editor_.state().nameOf(channelOf(item)))}.contains(searched_,
                                                                                                   Qt::CaseInsensitive);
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
