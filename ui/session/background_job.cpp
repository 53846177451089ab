#include "ui/session/background_job.h"

#include <set>

#include "core/base/parallel.h"

namespace sinew {
namespace {

struct AllJobs {
    std::set<BackgroundJob*> jobs;
    int holds = 0;
};

AllJobs& allJobs() {
    static AllJobs all;
    return all;
}

}  // namespace

BackgroundJob::BackgroundJob() { allJobs().jobs.insert(this); }

BackgroundJob::~BackgroundJob() {
    cancel();
    allJobs().jobs.erase(this);
}

BackgroundJob::Hold::Hold() { changeHolds(1); }
BackgroundJob::Hold::~Hold() { changeHolds(-1); }

void BackgroundJob::changeHolds(int by) {
    allJobs().holds += by;
    for (BackgroundJob* job : allJobs().jobs) {
        if (job->idle_) job->start(Pace::Idle, job->idle_);
    }
}

void BackgroundJob::cancel() {
    idle_ = nullptr;
    if (progress_) std::exchange(progress_, nullptr)->cancel();
}

void BackgroundJob::start(Pace pace, Job job) {
    cancel();
    progress_ = std::make_shared<Progress>();
    if (pace == Pace::Idle) idle_ = job;
    if (idle_ && allJobs().holds > 0) return;
    pool_.start([this, pace, job = std::move(job), progress = progress_] {
        auto deliver = attempt("", [&] {
            std::function<void()> result;
            const auto run = [&] { result = job(*progress); };
            pace == Pace::Full ? cancellably(*progress, run) : onThisThreadAlone(*progress, run);
            return result;
        });
        QMetaObject::invokeMethod(this, [this, progress, deliver = std::move(deliver)] {
            if (progress != progress_) return;
            progress_.reset();
            idle_ = nullptr;
            if (deliver && *deliver) (*deliver)();
        });
    });
}

}  // namespace sinew
