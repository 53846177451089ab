#include "ui/widgets/controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QToolButton>

#include "ui/widgets/text.h"

namespace sinew {

QLabel* plainText(const QString& text, const char* style) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setObjectName(style);
    return label;
}

QLabel* paragraph(const QString& text, const char* style) {
    QLabel* label = plainText(text, style);
    label->setWordWrap(true);
    return label;
}

QCheckBox* checkBox(const QString& text, const QString& tip, const std::function<void(bool)>& changed) {
    auto* box = new QCheckBox(text);
    box->setToolTip(plainTip(tip));
    box->setFocusPolicy(Qt::TabFocus);
    QObject::connect(box, &QCheckBox::clicked, box, changed);
    return box;
}

QComboBox* comboBox(const QStringList& items, const QString& tip, const std::function<void(int)>& chosen) {
    auto* box = new QComboBox;
    box->addItems(items);
    box->setToolTip(plainTip(tip));
    box->setFocusPolicy(Qt::TabFocus);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    box->setMaxVisibleItems(24);
    QObject::connect(box, &QComboBox::activated, box, chosen);
    return box;
}

QPushButton* button(const QString& text, const QString& tip, const std::function<void()>& clicked) {
    auto* made = new QPushButton(text);
    made->setToolTip(plainTip(tip));
    made->setFocusPolicy(Qt::TabFocus);
    QObject::connect(made, &QPushButton::clicked, made, clicked);
    return made;
}

QLayout* actionRow(const QList<QAction*>& actions) {
    auto* row = new QHBoxLayout;
    for (QAction* action : actions) {
        auto* made = new QToolButton;
        made->setDefaultAction(action);
        made->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        row->addWidget(made);
    }
    return row;
}

QDoubleSpinBox* spinBox(double low, double high, int decimals, const QString& tip,
                        const std::function<void(double)>& changed) {
    auto* box = new QDoubleSpinBox;
    box->setDecimals(decimals);
    box->setRange(low, high);
    box->setToolTip(plainTip(tip));
    box->setKeyboardTracking(false);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setAlignment(Qt::AlignRight);
    QObject::connect(box, &QDoubleSpinBox::valueChanged, box, changed);
    // The single-key shortcuts work again once the field lets go.
    QObject::connect(box->findChild<QLineEdit*>(), &QLineEdit::returnPressed, box, &QWidget::clearFocus,
                     Qt::QueuedConnection);
    return box;
}

void showValue(QDoubleSpinBox* box, double value) {
    const QSignalBlocker quiet(box);
    box->setValue(value);
}

int ask(QWidget* parent, const QString& question, const QString& detail, const QStringList& buttons) {
    QMessageBox box(QMessageBox::NoIcon, "Sinew", detail.isEmpty() ? question : question + "\n\n" + detail, {}, parent);
    box.setTextFormat(Qt::PlainText);
    QList<QAbstractButton*> made;
    for (const QString& text : buttons) {
        QPushButton* added = box.addButton(text, QMessageBox::ActionRole);
        if (made.isEmpty()) box.setDefaultButton(added);
        made << added;
    }
    box.setEscapeButton(made.back());
    box.exec();
    return int(made.contains(box.clickedButton()) ? made.indexOf(box.clickedButton()) : made.size() - 1);
}

void showError(QWidget* parent, const QString& message) { ask(parent, message, {}, {QMessageBox::tr("OK")}); }

}  // namespace sinew
