#pragma once

#include <QObject>
#include <QThreadPool>

#include "core/check/problem.h"

namespace sinew {

/// Runs the scan for problems on a snapshot, in the background.
class ProblemScanner final : public QObject {
    Q_OBJECT

public:
    ~ProblemScanner() override { cancel(); }

    /// Cancels any scan that is under way.
    void start(const State& state, uint32_t mostInfluences);
    /// Returns at once.
    void cancel();
    bool isRunning() const { return progress_ != nullptr; }
    float fraction() const { return progress_ ? progress_->fraction() : 0; }

Q_SIGNALS:
    void finished(const std::vector<Problem>& problems);

private:
    std::shared_ptr<Progress> progress_;
    QThreadPool scans_;
};

}  // namespace sinew
