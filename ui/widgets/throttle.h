#pragma once

#include <QTimer>
#include <functional>

namespace sinew {

/// Lets a readout follow a gesture a dozen times a second. Repainting any widget makes Qt upload the window
/// again, which takes longer than a dab.
class Throttle {
public:
    explicit Throttle(const std::function<void()>& job) {
        timer_.setSingleShot(true);
        timer_.setInterval(80);
        QObject::connect(&timer_, &QTimer::timeout, job);
    }

    void request() {
        if (!timer_.isActive()) timer_.start();
    }

private:
    QTimer timer_;
};

}  // namespace sinew
