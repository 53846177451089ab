#pragma once

#include <QWidget>

#include "ui/session/editor.h"

namespace sinew {

/// Draws the effect that each pressure of the pen has, over the slider that bends it.
class PressureCurve final : public QWidget {
    Q_OBJECT

public:
    explicit PressureCurve(Editor& editor);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Editor& editor_;
};

}  // namespace sinew
