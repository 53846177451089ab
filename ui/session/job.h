#pragma once

#include <QString>
#include <functional>
#include <optional>

#include "core/base/progress.h"

namespace sinew {

/// Runs `job` on another thread and returns when it is done. If that takes more than a moment, the window
/// goes on drawing behind a progress dialog that can cancel it.
void runWithProgress(const QString& title, const std::function<void(Progress&)>& job);

/// The same for a job that owns all that it touches. Cancel then throws Error at once, and the job stops unseen.
void runOrAbandon(const QString& title, const std::function<void(Progress&)>& job);

/// Timers and the window manager still reach the window meanwhile, and must not start another edit.
bool isJobRunning();

template <typename Job>
auto runJob(const QString& title, Job job) {
    std::optional<std::invoke_result_t<Job, Progress&>> result;
    runWithProgress(title, [&](Progress& progress) { result.emplace(job(progress)); });
    return std::move(result).value();
}

}  // namespace sinew
