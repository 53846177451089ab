#pragma once

#include <QFrame>

#include "ui/panels/live_step.h"

class QLabel;
class QVBoxLayout;

namespace sinew {

/// Floats over the viewport with the parameters of the operation that has just run.
class AdjustPanel final : public QFrame {
    Q_OBJECT

public:
    explicit AdjustPanel(Editor& editor);

    /// Call it straight after performing `step`. It goes away with the next edit.
    void offer(const QString& label, const Operation& operation, const Step& step, bool allParameters);

private:
    Editor& editor_;
    LiveStep live_;
    QLabel* title_;
    QLabel* report_;
    QVBoxLayout* layout_;
    QWidget* form_ = nullptr;
};

}  // namespace sinew
