#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/panels/problem_scanner.h"
#include "ui/session/editor.h"

class QDoubleSpinBox;
class QLabel;
class QListWidget;
class QPushButton;

namespace sinew {

class Viewport;

/// Lists what is wrong with the weights, and keeps the list up to date while it is in view.
class ProblemsPanel final : public QWidget {
    Q_OBJECT

public:
    ProblemsPanel(Editor& editor, Viewport& viewport);

    bool isUpToDate() const;
    const std::vector<Problem>& problems() const { return problems_; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override { follow(); }

private:
    void follow();
    void scan();
    void stopOrScan();
    void list(const std::vector<Problem>& problems);
    void goTo(int row);
    void fix(bool allErrors);
    void refreshControls();

    Editor& editor_;
    Viewport& viewport_;
    ProblemScanner scanner_;
    QTimer delay_;
    QTimer ticker_;
    QLabel* status_;
    QListWidget* list_;
    QDoubleSpinBox* mostInfluences_;
    QPushButton* scanButton_;
    QPushButton* fixButton_;
    QPushButton* fixAllButton_;
    std::optional<State> scanned_;
    std::vector<Problem> problems_;
    bool stopped_ = false;
};

}  // namespace sinew
