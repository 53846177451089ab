#pragma once

#include <QTreeWidget>

#include "ui/session/editor.h"

namespace sinew {

/// The bones and masks, with their locks and Deform switches. Its selection is the editor's chosen bones.
class BoneTree final : public QTreeWidget {
    Q_OBJECT

public:
    enum Column : uint8_t { Name, Lock, Deform };

    explicit BoneTree(Editor& editor);

    /// Shows the bones whose names contain `text`, as a flat list; or the whole tree if it is empty.
    void search(const QString& text);
    enum class Filter : uint8_t { All, Flat, Weighted, OnSelection, UnderBrush, Unlocked, Pinned };
    /// Any but the first makes it a flat list too.
    void setFilter(Filter filter);
    Filter filter() const { return filter_; }
    void setUnderBrush(std::vector<BoneId> bones);
    /// Pins the selected bones, or unpins them if the active one is pinned. Pins go by name, and outlast the file.
    void togglePins();
    void chooseFirstShown();
    QTreeWidgetItem* itemOf(Channel channel) const;

protected:
    QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index, const QEvent* event) const override;

private:
    Channel channelOf(const QTreeWidgetItem* item) const;

    void choose(const Channels& channels);
    bool isFlat() const { return filter_ != Filter::All || !searched_.isEmpty(); }
    std::vector<bool> passingFilter() const;
    void applyFilter();
    void rebuild();
    void refresh();
    void showChoice();
    void takeChoice();
    void takeSwitch(QTreeWidgetItem* item, int column);

    Editor& editor_;
    QString searched_;
    Filter filter_ = Filter::All;
    std::vector<BoneId> underBrush_;
    QStringList pinned_;
    std::vector<QTreeWidgetItem*> items_;  // The bones, then the masks.
    std::vector<std::string> maskNames_;
    std::shared_ptr<const Skeleton> skeleton_;
    std::optional<Rules> drawnRules_;
    bool updating_ = false;  // The tree is following the editor.
    bool choosing_ = false;  // The editor is following the tree.
};

}  // namespace sinew
