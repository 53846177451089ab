#pragma once

#include <QWidget>
#include <functional>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QPushButton;

namespace sinew {

// Small controls, made the same way everywhere. Their callbacks run for the user's changes only.

/// Never reads its text as markup. `style` names a rule of theme.qss.
QLabel* plainText(const QString& text, const char* style = "");
QLabel* paragraph(const QString& text, const char* style = "quiet");
QCheckBox* checkBox(const QString& text, const QString& tip, const std::function<void(bool)>& changed);
/// As wide as its layout makes it, however long the items are.
QComboBox* comboBox(const QStringList& items, const QString& tip, const std::function<void(int)>& chosen);
QPushButton* button(const QString& text, const QString& tip, const std::function<void()>& clicked);
/// A button for each, all as wide.
QLayout* actionRow(const QList<QAction*>& actions);
QDoubleSpinBox* spinBox(double low, double high, int decimals, const QString& tip,
                        const std::function<void(double)>& changed);
void showValue(QDoubleSpinBox* box, double value);

/// Returns the index of the button that was pressed. The first is the default, and Escape presses the last.
int ask(QWidget* parent, const QString& question, const QString& detail, const QStringList& buttons);
void showError(QWidget* parent, const QString& message);

}  // namespace sinew
