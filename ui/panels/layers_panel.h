#pragma once

#include <QWidget>

#include "ui/actions/actions.h"
#include "ui/panels/live_step.h"
#include "ui/session/gesture_work.h"

class QCheckBox;
class QPushButton;

namespace sinew {

class ValueSlider;

/// The stack, its commands, and the active layer's settings.
class LayersPanel final : public QWidget {
    Q_OBJECT

public:
    LayersPanel(Editor& editor, Actions& actions);

private:
    QLayout* makeSettings();
    Step stepForActive() const;
    void fadeTo(double opacity);
    void finishFading();
    void paintMask();
    void refresh();

    Editor& editor_;
    LiveStep fading_;
    Step faded_;
    std::optional<GestureWork> preview_;
    ValueSlider* opacity_ = nullptr;
    QCheckBox* solo_ = nullptr;
    QCheckBox* mirror_ = nullptr;
    QCheckBox* coverage_ = nullptr;
    QPushButton* mask_ = nullptr;
};

}  // namespace sinew
