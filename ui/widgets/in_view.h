#pragma once

#include <QEvent>
#include <QWidget>
#include <functional>
#include <utility>

namespace sinew {

/// Lets a panel skip its work while it is behind another tab, and catch up when it comes out.
class InView final : public QObject {
public:
    InView(QWidget* watched, std::function<void()> catchUp) : watched_(watched), catchUp_(std::move(catchUp)) {
        watched->installEventFilter(this);
    }

    /// After a false answer, `catchUp` is called once the widget shows.
    bool check() {
        behind_ = watched_->visibleRegion().isEmpty();
        return !behind_;
    }

protected:
    // A panel that comes out from behind another tab gets no show event.
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Paint && std::exchange(behind_, false))
            QMetaObject::invokeMethod(this, catchUp_, Qt::QueuedConnection);
        return false;
    }

private:
    QWidget* watched_;
    std::function<void()> catchUp_;
    bool behind_ = false;
};

}  // namespace sinew
