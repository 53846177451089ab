#pragma once

#include <QScrollArea>

#include "ui/actions/actions.h"
#include "ui/widgets/throttle.h"

class QDoubleSpinBox;
class QLabel;
class QVBoxLayout;

namespace sinew {

class ValueSlider;

/// Typed values for the active bone's pose, and a slider for each morph target.
class PosePanel final : public QScrollArea {
    Q_OBJECT

public:
    PosePanel(Editor& editor, Actions& actions);

private:
    enum Part : uint8_t { Rotate, Move, Scale };

    QLayout* makeFields();
    void type(Part part);
    void rebuildMorphs();
    void refresh();

    Editor& editor_;
    Throttle throttle_{[this] { refresh(); }};
    QLabel* bone_;
    std::array<std::array<QDoubleSpinBox*, 3>, 3> fields_{};
    QVBoxLayout* morphLayout_;
    std::vector<std::pair<ValueSlider*, uint32_t>> morphs_;  // Each with the first target that it sets.
    std::optional<std::pair<BoneId, Transform>> shown_;
};

}  // namespace sinew
