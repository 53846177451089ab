#pragma once

#include <QStatusBar>

#include "ui/session/editor.h"

class QLabel;

namespace sinew {

/// Says what the mouse does, what just happened, and which bone will take the weight that is painted away.
class StatusLine final : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusLine(Editor& editor);
    void setHint(const QString& hint);

private:
    class Words;

    void refresh();

    Editor& editor_;
    Words* words_;
    QLabel* facts_;
};

}  // namespace sinew
