#include "ui/widgets/value_slider.h"

#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>

#include "ui/widgets/text.h"

namespace sinew {

ValueSlider::ValueSlider(const QString& label, double low, double dragHigh, double high, int decimals,
                         const QString& tip)
    : label_(label), dragHigh_(dragHigh) {
    setDecimals(decimals);
    setRange(low, high);
    setSingleStep(std::max((dragHigh - low) / 20, std::pow(10.0, -decimals)));
    setToolTip(plainTip(tip + "\n" + tr("Drag, or click to type.")));
    setAccessibleName(label);
    setKeyboardTracking(false);
    setButtonSymbols(NoButtons);
    setAlignment(Qt::AlignRight);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::SizeHorCursor);
    lineEdit()->hide();
    connect(this, &QDoubleSpinBox::valueChanged, this, [this] {
        update();
        if (!dragging_) QMetaObject::invokeMethod(this, &ValueSlider::finished, Qt::QueuedConnection);
    });
}

void ValueSlider::show(double value) {
    if (value == this->value()) return;
    const QSignalBlocker quiet(this);
    setValue(value);
    update();
}

QSize ValueSlider::sizeHint() const {
    return {fontMetrics().horizontalAdvance(label_ + "  0.000" + suffix()) + 18, QDoubleSpinBox::sizeHint().height()};
}

QSize ValueSlider::minimumSizeHint() const { return {std::min(sizeHint().width(), 90), sizeHint().height()}; }

void ValueSlider::paintEvent(QPaintEvent* event) {
    if (lineEdit()->isVisible()) {
        QDoubleSpinBox::paintEvent(event);
        return;
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().base());
    painter.drawRoundedRect(rect(), 4, 4);
    painter.setClipRect(QRectF(0, 0, width() * (value() - minimum()) / (dragHigh_ - minimum()), height()));
    painter.setBrush(isEnabled() ? palette().highlight().color().darker(135) : palette().button().color());
    painter.drawRoundedRect(rect(), 4, 4);
    painter.setClipping(false);

    const QRect inside = rect().adjusted(7, 0, -7, 0);
    const QString number = textFromValue(value()) + suffix();
    painter.setPen(palette().text().color());
    painter.drawText(inside, Qt::AlignVCenter | Qt::AlignRight, number);
    painter.drawText(
        inside, Qt::AlignVCenter,
        fontMetrics().elidedText(label_, Qt::ElideRight, inside.width() - fontMetrics().horizontalAdvance(number) - 3));
}

void ValueSlider::mousePressEvent(QMouseEvent* event) {
    pressX_ = event->position().x();
    pressValue_ = value();
}

void ValueSlider::mouseMoveEvent(QMouseEvent* event) {
    const double moved = event->position().x() - pressX_;
    if (!event->buttons().testFlag(Qt::LeftButton) || (!dragging_ && std::abs(moved) < 3)) return;
    dragging_ = true;
    const double fineness = event->modifiers().testFlag(Qt::ShiftModifier) ? 0.1 : 1;
    setValue(
        std::min(pressValue_ + moved / width() * (dragHigh_ - minimum()) * fineness, std::max(dragHigh_, pressValue_)));
}

void ValueSlider::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (std::exchange(dragging_, false)) {
        Q_EMIT finished();
    } else {
        setFocus(Qt::TabFocusReason);
    }
}

void ValueSlider::focusInEvent(QFocusEvent* event) {
    lineEdit()->show();
    QDoubleSpinBox::focusInEvent(event);
    selectAll();
}

void ValueSlider::focusOutEvent(QFocusEvent* event) {
    QDoubleSpinBox::focusOutEvent(event);
    lineEdit()->hide();
}

void ValueSlider::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) lineEdit()->setText(textFromValue(value()) + suffix());
    QDoubleSpinBox::keyPressEvent(event);
    // The single-key shortcuts work again once the field lets go.
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Escape) clearFocus();
}

void ValueSlider::wheelEvent(QWheelEvent* event) { event->ignore(); }

}  // namespace sinew
