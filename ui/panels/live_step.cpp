#include "ui/panels/live_step.h"

#include "ui/session/job.h"

namespace sinew {

LiveStep::LiveStep(Editor& editor) : editor_(editor) {
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &LiveStep::run);
    connect(&editor, &Editor::opened, &timer_, &QTimer::stop);
}

void LiveStep::adopt(const Step& step) {
    operation_ = editor_.operationCount();
    wanted_ = done_ = step;
}

void LiveStep::change(const QString& label, const Step& step, bool settled) {
    // Past this, the progress dialog would come up and take the mouse from the slider.
    constexpr auto kSlowest = std::chrono::milliseconds(250);
    label_ = label;
    wanted_ = step;
    if (settled || !isCurrent() || editor_.lastDuration() < kSlowest) timer_.start(0);
}

void LiveStep::settle() {
    timer_.stop();
    if (!wanted_.name.empty()) run();
    operation_ = 0;
    wanted_ = done_ = {};
    timer_.stop();
}

void LiveStep::run() {
    if (isJobRunning() && !running_) timer_.start(50);
    if (isJobRunning() || running_ || (isCurrent() && wanted_ == done_)) return;
    running_ = true;
    const Step step = wanted_;
    if (isCurrent() ? editor_.amend(step) : editor_.perform(label_, step)) operation_ = editor_.operationCount();
    done_ = step;
    running_ = false;
    Q_EMIT ran();
    if (wanted_ != done_) timer_.start(0);
}

}  // namespace sinew
