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
    void chooseFirstShown();
    QTreeWidgetItem* itemOf(Channel channel) const;

protected:
    QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index, const QEvent* event) const override;

private:
    Channel channelOf(const QTreeWidgetItem* item) const;

    void choose(const Channels& channels);
    void rebuild();
    void refresh();
    void showChoice();
    void takeChoice();
    void takeSwitch(QTreeWidgetItem* item, int column);

    Editor& editor_;
    QString searched_;
    std::vector<QTreeWidgetItem*> items_;  // The bones, then the masks.
    std::vector<std::string> maskNames_;
    std::shared_ptr<const Skeleton> skeleton_;
    std::optional<Rules> drawnRules_;
    bool updating_ = false;  // The tree is following the editor.
    bool choosing_ = false;  // The editor is following the tree.
};

}  // namespace sinew
