#pragma once

#include <QWidget>

#include "ui/session/editor.h"

namespace sinew {

/// Says what the colours mean.
class Legend final : public QWidget {
    Q_OBJECT

public:
    Legend(Editor& editor, QWidget* parent);
    void setShowsOpened(bool opened);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString title() const;
    void refresh();

    Editor& editor_;
    bool showsOpened_ = false;
    QString drawn_;
};

/// The bones and weights of the vertex under the pointer.
class Readout final : public QWidget {
    Q_OBJECT

public:
    Readout(Editor& editor, QWidget* parent);
    /// kNone hides it.
    void showVertex(InstanceId instance, VertexId vertex);
    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Line {
        QString name;
        QString value;
        QColor colour;
        bool active = false;

        bool operator==(const Line&) const = default;
    };

    Editor& editor_;
    std::vector<Line> lines_;
};

}  // namespace sinew
