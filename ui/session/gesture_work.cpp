#include "ui/session/gesture_work.h"

#include <QCoreApplication>

#include "core/base/parallel.h"
#include "ui/session/job.h"
#include "ui/widgets/text.h"

namespace sinew {
namespace {

/// With the frame that follows, that keeps the window within 8 ms of the hand.
constexpr int kQuickMilliseconds = 4;

}  // namespace

GestureWork::GestureWork(Editor& editor) : editor_(editor), state_(editor.begin()) { behind_.setMaxThreadCount(1); }

GestureWork::~GestureWork() {
    progress_.cancel();
    behind_.waitForDone();
    editor_.setCatchingUp(false);
}

void GestureWork::make(const std::function<void()>& edit) {
    if (progress_.cancelled()) return;
    const auto start = std::chrono::steady_clock::now();
    outcome_ = attempt("", [&] { cancellably(progress_, edit); });
    isQuick_ = std::chrono::steady_clock::now() - start < std::chrono::milliseconds(kQuickMilliseconds);
    if (!outcome_) progress_.cancel();
}

void GestureWork::add(std::function<void()> edit) {
    const bool isIdle = shown_ == added_;
    const size_t number = added_++;
    if (isIdle && isQuick_) {
        make(edit);
        shown_ = done_ = added_;
        editor_.begin() = state_;
        return;
    }
    editor_.setCatchingUp(true);
    const auto made = std::make_shared<std::promise<void>>();
    behind_.start([this, number, made, edit = std::move(edit)] {
        if (number >= firstWanted_) {
            make(edit);
            QMetaObject::invokeMethod(&inbox_, [this, number, reached = state_] {
                editor_.begin() = reached;
                shown_ = number + 1;
                editor_.setCatchingUp(shown_ < added_);
                editor_.preview();
            });
        }
        done_ = number + 1;
        made->set_value();
    });
    // The first shows whether they are quick.
    if (number == 0 &&
        made->get_future().wait_for(std::chrono::milliseconds(kQuickMilliseconds)) == std::future_status::ready)
        QCoreApplication::sendPostedEvents(&inbox_);
}

void GestureWork::replace(std::function<void()> edit) {
    firstWanted_ = added_;
    add(std::move(edit));
}

bool GestureWork::finish(const QString& title) {
    if (shown_ < added_) {
        runWithProgress(title, [&, first = size_t(done_)](Progress& waiting) {
            while (!behind_.waitForDone(10)) {
                if (!attempt("", [&] { waiting.reach(float(done_ - first) / float(added_ - first + 1)); }))
                    progress_.cancel();
            }
        });
        QCoreApplication::sendPostedEvents(&inbox_);
    }
    const Result<> done = outcome_.and_then([&] { return attempt("", [&] { progress_.stopIfCancelled(); }); });
    if (done) return true;
    editor_.cancel();
    editor_.warn(title + ": " + qt(done.error()));
    return false;
}

}  // namespace sinew
