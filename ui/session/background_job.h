#pragma once

#include <QObject>
#include <QThreadPool>

#include "core/base/progress.h"

namespace sinew {

/// Runs one job at a time beside the window, which never waits for it.
class BackgroundJob final : public QObject {
public:
    BackgroundJob();
    ~BackgroundJob() override;

    /// A job that nobody is waiting for gets one core.
    enum class Pace : uint8_t { Full, Idle };
    /// What the job returns, if anything, is then called on the window's thread, unless it was cancelled or threw
    /// Error.
    using Job = std::function<std::function<void()>(Progress&)>;

    /// While one lives, the jobs that nobody is waiting for leave their cores. They then start over.
    struct Hold {
        Hold();
        Hold(const Hold&) = delete;
        Hold& operator=(const Hold&) = delete;
        ~Hold();
    };

    /// Cancels any that is under way.
    void start(Pace pace, Job job);
    /// Returns at once.
    void cancel();
    bool isRunning() const { return progress_ != nullptr; }
    float fraction() const { return progress_ ? progress_->fraction() : 0; }

private:
    static void changeHolds(int by);

    /// Null unless the pace is Idle and the job has yet to end.
    Job idle_;
    std::shared_ptr<Progress> progress_;
    QThreadPool pool_;
};

}  // namespace sinew
