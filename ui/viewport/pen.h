#pragma once

#include <QTabletEvent>

namespace sinew {

/// Works out what a pen's buttons have done from which of them are down. Qt's own account goes wrong where one button
/// takes another's place, and has no double taps.
class Pen {
public:
    struct Change {
        /// The pen belongs to a dialog or a menu until it is lifted.
        bool isElsewhere = false;
        Qt::MouseButton pressed = Qt::NoButton;
        bool again = false;  ///< The press is the second of a double tap.
        Qt::MouseButtons released;
    };

    /// `isBlocked` says that a dialog, a menu or a job has the input.
    Change follow(const QTabletEvent& event, bool isBlocked);

private:
    Qt::MouseButtons buttonsMeant(Qt::MouseButtons down);
    bool isSecondTap(const QTabletEvent& event, Qt::MouseButton button);

    Qt::MouseButtons held_;
    /// The barrel button that the tip stands for.
    Qt::MouseButtons tipMeans_;
    bool isElsewhere_ = false;
    Qt::MouseButton tapped_ = Qt::NoButton;
    QPointF tappedAt_;
    quint64 tappedWhen_ = 0;
};

}  // namespace sinew
