#pragma once

#include <QDoubleSpinBox>

namespace sinew {

/// A labelled number that is dragged like a slider, or clicked and typed into.
class ValueSlider final : public QDoubleSpinBox {
    Q_OBJECT

public:
    /// Dragging covers `low` to `dragHigh`, and typing goes on to `high`.
    ValueSlider(const QString& label, double low, double dragHigh, double high, int decimals, const QString& tip);

    /// Emits nothing.
    void show(double value);
    bool isDragging() const { return dragging_; }
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    /// After the last valueChanged() of a drag, or of a typed value.
    void finished();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    QString label_;
    double dragHigh_;
    double pressX_ = 0;
    double pressValue_ = 0;
    bool dragging_ = false;
};

}  // namespace sinew
