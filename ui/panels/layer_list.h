#pragma once

#include <QListWidget>

#include "ui/session/editor.h"

namespace sinew {

/// The layers, the top one first. A click makes one active, its tick switches it, a double click renames it, and
/// a drag moves it. Each of those is a step.
class LayerList final : public QListWidget {
    Q_OBJECT

public:
    explicit LayerList(Editor& editor);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    void takeChange(const QListWidgetItem* item);
    void performSoon(const QString& label, const Step& step);
    std::string nameAt(int row) const;

    Editor& editor_;
    bool updating_ = false;
    int draggedRow_ = -1;
    int dropRow_ = -1;  // The dragged layer would lie on this one.
};

}  // namespace sinew
