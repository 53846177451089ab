#include "ui/session/background_job.h"

#include "core/base/parallel.h"

namespace sinew {

void BackgroundJob::cancel() {
    if (progress_) std::exchange(progress_, nullptr)->cancel();
}

void BackgroundJob::start(Pace pace, Job job) {
    cancel();
    progress_ = std::make_shared<Progress>();
    pool_.start([this, pace, job = std::move(job), progress = progress_] {
        Result<std::function<void()>> deliver;
        const auto run = [&] { deliver = attempt("", [&] { return job(*progress); }); };
        pace == Pace::Full ? run() : onThisThreadAlone(*progress, run);
        QMetaObject::invokeMethod(this, [this, progress, deliver = std::move(deliver)] {
            if (progress != progress_) return;
            progress_.reset();
            if (deliver) (*deliver)();
        });
    });
}

}  // namespace sinew
