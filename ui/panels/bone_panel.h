#pragma once

#include <QWidget>

#include "ui/actions/actions.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;

namespace sinew {

class Viewport;

/// The bone tree with its search, and under it the rules that every edit obeys.
class BonePanel final : public QWidget {
    Q_OBJECT

public:
    BonePanel(Editor& editor, Actions& actions, Viewport& viewport);

private:
    QLayout* makeRules();
    void setOption(const QString& label, const std::string& key, const std::string& value);
    void refresh();

    Editor& editor_;
    QCheckBox* autoNormalize_ = nullptr;
    QCheckBox* multiPaint_ = nullptr;
    QDoubleSpinBox* limit_ = nullptr;
    QComboBox* sink_ = nullptr;
    QComboBox* mask_ = nullptr;
};

}  // namespace sinew
