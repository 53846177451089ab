#include "ui/viewport/pen.h"

#include <QGuiApplication>
#include <QStyleHints>
#include <bit>

namespace sinew {

// Windows Ink reports one button at a time: when the tip touches down, Left replaces a barrel button that is still
// held.
Qt::MouseButtons Pen::buttonsMeant(Qt::MouseButtons down) {
    if (down != Qt::LeftButton) {
        tipMeans_ = {};
    } else if (!held_.testFlag(Qt::LeftButton)) {
        tipMeans_ = held_;
    }
    return tipMeans_ ? tipMeans_ : down;
}

bool Pen::isSecondTap(const QTabletEvent& event, Qt::MouseButton button) {
    const QStyleHints* hints = QGuiApplication::styleHints();
    const bool again = button == tapped_ &&
                       event.timestamp() - tappedWhen_ < quint64(hints->mouseDoubleClickInterval()) &&
                       QLineF(event.position(), tappedAt_).length() <= hints->touchDoubleTapDistance();
    tapped_ = again ? Qt::NoButton : button;
    tappedAt_ = event.position();
    tappedWhen_ = event.timestamp();
    return again;
}

Pen::Change Pen::follow(const QTabletEvent& event, bool isBlocked) {
    if (isBlocked || isElsewhere_) {
        *this = {};
        isElsewhere_ = event.buttons() != Qt::NoButton;
        return {.isElsewhere = true};
    }
    const Qt::MouseButtons now = buttonsMeant(event.buttons());
    const Qt::MouseButtons before = std::exchange(held_, now);
    Change change{.released = before & ~now};
    // A button that is down in a mere move was pressed somewhere else.
    if (const uint added = (now & ~before).toInt(); added != 0 && event.type() != QEvent::TabletMove) {
        change.pressed = Qt::MouseButton(1U << std::countr_zero(added));
        change.again = isSecondTap(event, change.pressed);
    }
    return change;
}

}  // namespace sinew
