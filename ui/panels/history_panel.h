#pragma once

#include <QListWidget>

#include "ui/session/editor.h"
#include "ui/widgets/in_view.h"

namespace sinew {

/// The undo steps. Choosing one goes back, or forward, to just after it.
class HistoryPanel final : public QListWidget {
    Q_OBJECT

public:
    explicit HistoryPanel(Editor& editor);

private:
    void refresh();

    Editor& editor_;
    InView inView_{viewport(), [this] { refresh(); }};
};

}  // namespace sinew
