#include <QDialog>
#include <latch>
#include <thread>

#include "tests/window/testing.h"
#include "ui/session/background_job.h"
#include "ui/session/job.h"

namespace sinew::testing {
namespace {

using LongJobs = Window;

TEST_F(LongJobs, CancelReturnsWhileAJobThatOwnsItsDataIsStillBusy) {
    QTimer cancelling;
    QObject::connect(&cancelling, &QTimer::timeout, [] {
        if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) dialog->reject();
    });
    cancelling.start(5);
    const auto released = std::make_shared<std::latch>(1);
    const Result<> outcome = attempt("", [&] { runOrAbandon("Busy", [released](Progress&) { released->wait(); }); });
    EXPECT_EQ(outcome.error_or(""), "it was cancelled");
    EXPECT_FALSE(isJobRunning());
    released->count_down();
    waitUntil([&] { return released.use_count() == 1; });
}

TEST_F(LongJobs, IdleWorkStandsAsideAndThenStartsOver) {
    BackgroundJob background;
    std::atomic<int> starts = 0;
    bool delivered = false;
    background.start(BackgroundJob::Pace::Idle, [&](Progress& progress) -> std::function<void()> {
        const bool isFirst = ++starts == 1;
        while (isFirst && !progress.cancelled()) std::this_thread::yield();
        return [&] { delivered = true; };
    });
    waitUntil([&] { return starts == 1; });
    {
        const BackgroundJob::Hold hold;
        settle();
        EXPECT_TRUE(background.isRunning());
        EXPECT_EQ(starts, 1);
    }
    waitUntil([&] { return delivered; });
    EXPECT_EQ(starts, 2);
}

}  // namespace
}  // namespace sinew::testing
