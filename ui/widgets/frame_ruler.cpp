#include "ui/widgets/frame_ruler.h"

#include <QMouseEvent>
#include <QPainter>
#include <QStyle>
#include <cmath>
#include <utility>

namespace sinew {
namespace {

constexpr int kRulerMargin = 8;

/// The least of 1, 2, 5, 10, 20 and so on that is not under `least`.
int64_t roundStep(double least) {
    for (int64_t decade = 1;; decade *= 10) {
        for (const int step : {1, 2, 5}) {
            if (double(step * decade) >= least) return step * decade;
        }
    }
}

}  // namespace

FrameRuler::FrameRuler() : QSlider(Qt::Horizontal) {
    setToolTip(
        tr("Drag to scrub the clip. Shift-drag chooses the frames to loop, and Shift-click all of them.\n"
           "The orange marks are where the selection deforms worst."));
    setFocusPolicy(Qt::TabFocus);
    setMinimumHeight(fontMetrics().height() + 10);
}

void FrameRuler::setLoop(std::optional<std::pair<int, int>> frames) {
    loop_ = frames && frames->first < frames->second ? frames : std::nullopt;
    update();
}

void FrameRuler::setMarks(std::vector<int> frames) {
    if (std::exchange(marks_, std::move(frames)) != marks_) update();
}

double FrameRuler::xOf(double frame) const {
    return kRulerMargin +
           (width() - 2 * kRulerMargin) * (frame - minimum()) / std::max(1.0, double(maximum()) - minimum());
}

int FrameRuler::frameAt(double x) const {
    return QStyle::sliderValueFromPosition(minimum(), maximum(), int(x) - kRulerMargin, width() - 2 * kRulerMargin);
}

void FrameRuler::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (maximum() == minimum()) return;
    if (loop_)
        painter.fillRect(QRectF(QPointF(xOf(loop_->first), 0), QPointF(xOf(loop_->second), height())),
                         QColor(0x3d, 0x7f, 0xd6, 70));
    const double framePixels = std::max(xOf(minimum() + 1.0) - xOf(minimum()), 1e-9);
    const int64_t labelled = roundStep(55 / framePixels);
    const int64_t ticked = labelled % 5 == 0 ? labelled / 5 : std::max<int64_t>(labelled / 2, 1);
    painter.setPen(QColor(0x9c, 0xa1, 0xab));
    for (auto frame = int64_t(std::ceil(double(minimum()) / double(ticked))) * ticked; frame <= maximum();
         frame += ticked) {
        const auto x = int(xOf(double(frame)));
        painter.drawLine(x, height() - (frame % labelled == 0 ? 9 : 4), x, height());
        if (frame % labelled == 0) painter.drawText(x + 3, fontMetrics().ascent() + 2, QString::number(frame));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0xf0, 0xa0, 0x40));
    for (const int frame : marks_)
        painter.drawPolygon(QPolygonF(
            {{xOf(frame) - 5, double(height())}, {xOf(frame), height() - 9.0}, {xOf(frame) + 5, double(height())}}));
    painter.fillRect(QRectF(xOf(value()) - 1.5, 0, 3, height()), QColor(0x73, 0xf2, 0xff));
}

void FrameRuler::mousePressEvent(QMouseEvent* event) {
    if (event->modifiers().testFlag(Qt::ShiftModifier)) loopFrom_ = frameAt(event->position().x());
    mouseMoveEvent(event);
}

void FrameRuler::mouseMoveEvent(QMouseEvent* event) {
    const int frame = frameAt(event->position().x());
    loopFrom_ ? setLoop(std::minmax(*loopFrom_, frame)) : setValue(frame);
}

}  // namespace sinew
