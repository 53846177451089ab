#include "ui/panels/history_panel.h"

#include "ui/widgets/text.h"

namespace sinew {

HistoryPanel::HistoryPanel(Editor& editor) : editor_(editor) {
    setToolTip(tr("Click a step to go back or forward to it"));
    setUniformItemSizes(true);
    connect(&editor, &Editor::edited, this, &HistoryPanel::refresh);
    connect(this, &QListWidget::currentRowChanged, this, [this](int row) { editor_.moveInHistory(size_t(row)); });
}

void HistoryPanel::refresh() {
    if (!inView_.check()) return;
    const QSignalBlocker quiet(this);
    const History& history = editor_.document().history();
    while (size_t(count()) > history.size() + 1) delete takeItem(count() - 1);
    for (size_t row = 0; row <= history.size(); ++row) {
        if (row == size_t(count())) addItem(QString());
        item(int(row))->setText(row == 0 ? tr("Start") : qt(history.label(row - 1)));
        item(int(row))->setForeground(row > history.position() ? palette().placeholderText() : palette().text());
    }
    setCurrentRow(int(history.position()));
}

}  // namespace sinew
