#pragma once

#include <QToolButton>

#include "ui/session/editor.h"

namespace sinew {

/// A menu of the saved brushes.
class PresetButton final : public QToolButton {
    Q_OBJECT

public:
    explicit PresetButton(Editor& editor);

private:
    void fillMenu();

    Editor& editor_;
};

}  // namespace sinew
