#include "ui/panels/layer_list.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>

#include "ui/widgets/text.h"
#include "ui/window/theme.h"

namespace sinew {

LayerList::LayerList(Editor& editor) : editor_(editor) {
    setAccessibleName(tr("Layers"));
    setToolTip(tr("Click a layer to paint in it. Drag to reorder, and double-click to rename."));
    setEditTriggers(DoubleClicked | EditKeyPressed);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setIconSize({13, 13});
    connect(&editor, &Editor::edited, this, &LayerList::refresh);
    connect(this, &QListWidget::itemChanged, this, &LayerList::takeChange);
    connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
        if (!updating_ && row >= 0) performSoon(tr("Choose Layer"), Step{"use-layer", {}}.with("name", nameAt(row)));
    });
}

std::string LayerList::nameAt(int row) const { return item(row)->data(Qt::UserRole).toString().toStdString(); }

// Later, since the list is still in the middle of its own event.
void LayerList::performSoon(const QString& label, const Step& step) {
    QMetaObject::invokeMethod(this, [this, label, step] { editor_.perform(label, step); }, Qt::QueuedConnection);
}

void LayerList::refresh() {
    const QScopedValueRollback guard(updating_, true);
    const LayerStack& stack = editor_.state().stack;
    const std::vector<std::string> names = stack.names();
    while (count() > std::ssize(names)) delete takeItem(0);
    while (count() < std::ssize(names)) insertItem(0, QString());
    for (LayerId id = 0; id < names.size(); ++id) {
        QListWidgetItem& shown = *item(count() - 1 - int(id));
        shown.setText(qt(names[id]));
        shown.setData(Qt::UserRole, qt(names[id]));
        if (id == kBaseLayer) continue;
        const Layer& layer = stack.layers[id];
        shown.setFlags(shown.flags() | Qt::ItemIsEditable);
        shown.setCheckState(layer.enabled ? Qt::Checked : Qt::Unchecked);
        shown.setForeground(stack.isShown(id) ? palette().text() : palette().placeholderText());
        shown.setIcon(layer.mask == kNone ? QIcon() : icon("venetian-mask"));
        shown.setToolTip(tr("Covers %L1 vertices, at an opacity of %L2")
                             .arg(layer.coverage.nonZeroCount())
                             .arg(layer.opacity, 0, 'f', 2));
    }
    setCurrentRow(count() - 1 - int(stack.active));
}

void LayerList::takeChange(const QListWidgetItem* item) {
    if (updating_) return;
    Step step = Step{"layer", {}}.with("name", nameAt(row(item)));
    if (item->text() != item->data(Qt::UserRole).toString()) {
        performSoon(tr("Rename Layer"), step.with("rename", item->text().trimmed().toStdString()));
    } else {
        performSoon(tr("Switch Layer"), step.withSwitch("enabled", item->checkState() == Qt::Checked));
    }
}

void LayerList::mousePressEvent(QMouseEvent* event) {
    const QModelIndex index = indexAt(event->pos());
    const bool isUpper = index.isValid() && index.row() + 1 < count();
    // Switching a layer should not make it the one that is painted.
    if (isUpper && event->button() == Qt::LeftButton &&
        event->pos().x() < visualRect(index).left() + visualRect(index).height()) {
        item(index.row())->setCheckState(item(index.row())->checkState() == Qt::Checked ? Qt::Unchecked : Qt::Checked);
        return;
    }
    draggedRow_ = isUpper && event->button() == Qt::LeftButton ? index.row() : -1;
    QListWidget::mousePressEvent(event);
}

void LayerList::mouseMoveEvent(QMouseEvent* event) {
    if (draggedRow_ < 0) return;
    dropRow_ = 0;
    while (dropRow_ + 1 < count() && visualItemRect(item(dropRow_)).center().y() < event->pos().y()) ++dropRow_;
    if (dropRow_ == draggedRow_ || dropRow_ == draggedRow_ + 1) dropRow_ = -1;
    viewport()->update();
}

void LayerList::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (dropRow_ >= 0)
        performSoon(tr("Move Layer"),
                    Step{"move-layer", {}}.with("name", nameAt(draggedRow_)).with("above", nameAt(dropRow_)));
    draggedRow_ = dropRow_ = -1;
    viewport()->update();
}

void LayerList::paintEvent(QPaintEvent* event) {
    QListWidget::paintEvent(event);
    if (dropRow_ >= 0)
        QPainter(viewport()).fillRect(0, visualItemRect(item(dropRow_)).top(), width(), 2, palette().text());
}

}  // namespace sinew
