#pragma once

#include <QAbstractTableModel>
#include <QStackedWidget>

#include "ui/session/editor.h"
#include "ui/widgets/in_view.h"

namespace sinew {

/// The selected vertices down, and their bones across. Typing into it goes through the write rule.
class VertexModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    VertexModel(Editor& editor, QObject* parent) : QAbstractTableModel(parent), editor_(editor) {}

    void refresh();
    void clear();
    /// Sets one bone on several rows, as one undo step.
    void setWeight(const QModelIndexList& cells, Channel channel, float weight);
    Channel channelOf(int column) const { return columns_[size_t(column)]; }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : int(vertices_.size()); }
    int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : int(columns_.size()); }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return QAbstractTableModel::flags(index) | Qt::ItemIsEditable;
    }
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void typed(const QModelIndex& index, float weight);

private:
    Editor& editor_;
    std::vector<VertexId> vertices_;  // One copy of each point.
    Channels columns_;
    std::pair<size_t, size_t> channelCounts_;  // Bones and masks.
};

class VertexTable final : public QStackedWidget {
    Q_OBJECT

public:
    explicit VertexTable(Editor& editor);

private:
    void refresh();

    Editor& editor_;
    VertexModel* model_;
    InView inView_{this, [this] { refresh(); }};
};

}  // namespace sinew
