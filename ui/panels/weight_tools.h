#pragma once

#include <QScrollArea>

#include "ui/session/editor.h"

class QLabel;

namespace sinew {

/// Fix Deforms in its two forms, side by side. A slider shows its result at once, as one undo step.
class WeightTools final : public QScrollArea {
    Q_OBJECT

public:
    WeightTools(Editor& editor, QAction& optimize);

private:
    void build();
    QLayout* makeColumn(const QString& title, const char* target, const QString& help);

    Editor& editor_;
    QAction& optimize_;
    QLabel* report_ = nullptr;
};

}  // namespace sinew
