#include "ui/panels/pressure_curve.h"

#include <QPainter>
#include <QVBoxLayout>

#include "ui/widgets/value_slider.h"

namespace sinew {
namespace {

constexpr int kPlotHeight = 110;
constexpr int kPlotMargin = 8;

}  // namespace

PressureCurve::PressureCurve(Editor& editor) : editor_(editor) {
    auto* firmness = new ValueSlider(tr("Firmness"), 0, 1, 1, 2,
                                     tr("How hard you must press. At 0.5 the effect follows the pressure."));
    firmness->setObjectName("penFirmness");
    connect(firmness, &ValueSlider::valueChanged, this, [this](double value) {
        editor_.changeSettings([&](ToolSettings& settings) { settings.penFirmness = float(value); });
    });
    connect(&editor, &Editor::settingsChanged, this, [this, firmness] {
        firmness->show(editor_.settings().penFirmness);
        update();
    });
    firmness->show(editor.settings().penFirmness);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(kPlotMargin, kPlotHeight + 2 * kPlotMargin, kPlotMargin, kPlotMargin);
    layout->addWidget(firmness);
}

void PressureCurve::paintEvent(QPaintEvent* /*event*/) {
    constexpr int kSteps = 64;
    const QRectF plot(kPlotMargin, kPlotMargin, width() - 2 * kPlotMargin, kPlotHeight);
    QPolygonF curve;
    for (int step = 0; step <= kSteps; ++step) {
        const float pressure = float(step) / kSteps;
        curve << plot.bottomLeft() +
                     QPointF(pressure * plot.width(), -editor_.settings().shapedPressure(pressure) * plot.height());
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(plot, palette().window());
    painter.setPen(palette().color(QPalette::Disabled, QPalette::Text));
    painter.drawLine(plot.bottomLeft(), plot.topRight());
    painter.drawText(plot.adjusted(4, 2, -4, -2), Qt::AlignLeft | Qt::AlignTop, tr("Effect"));
    painter.drawText(plot.adjusted(4, 2, -4, -2), Qt::AlignRight | Qt::AlignBottom, tr("Pressure"));
    painter.setPen(QPen(palette().highlight(), 2));
    painter.drawPolyline(curve);
}

}  // namespace sinew
