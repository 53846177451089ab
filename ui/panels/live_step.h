#pragma once

#include <QTimer>

#include "ui/session/editor.h"

namespace sinew {

/// Runs a step, and runs it over in place while its controls are being changed, so that it stays one undo step.
class LiveStep final : public QObject {
    Q_OBJECT

public:
    explicit LiveStep(Editor& editor);

    /// Takes charge of the operation that was just performed.
    void adopt(const Step& step);
    /// True while that is still the last edit.
    bool isCurrent() const { return editor_.canAmend() && editor_.operationCount() == operation_; }
    /// While a slider is dragged, changes are gathered, and a slow operation waits for the drag to end.
    void change(const QString& label, const Step& step, bool settled);

    /// Runs what is waiting, and lets the next change be an undo step of its own.
    void settle();

Q_SIGNALS:
    void ran();

private:
    void run();

    Editor& editor_;
    QTimer timer_;
    QString label_;
    Step wanted_;
    Step done_;
    size_t operation_ = 0;
    bool running_ = false;
};

}  // namespace sinew
