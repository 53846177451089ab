#include "ui/session/job.h"

#include <QApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QProgressBar>
#include <QScopedValueRollback>
#include <QTimer>
#include <QVBoxLayout>
#include <future>

#include "ui/session/background_job.h"
#include "ui/widgets/controls.h"

namespace sinew {
namespace {

using namespace std::chrono_literals;

bool& jobRunning() {
    static bool running = false;
    return running;
}

/// A job on its thread.
struct Running {
    Progress progress;
    QEventLoop loop;
    std::future<void> done;  // Last, as its destructor waits for the thread.

    bool endsWithin(std::chrono::milliseconds time) const { return done.wait_for(time) == std::future_status::ready; }
};

void abandon(std::unique_ptr<Running> job) {
    static std::vector<std::unique_ptr<Running>> abandoned;
    if (abandoned.empty()) qAddPostRoutine([] { abandoned.clear(); });
    std::erase_if(abandoned, [](const auto& earlier) { return earlier->endsWithin(0ms); });
    abandoned.push_back(std::move(job));
}

/// Cancelling only asks. The dialog stays, and keeps input from the window, until its owner lets it go.
class JobDialog final : public QDialog {
public:
    JobDialog(const QString& title, Progress& progress) : QDialog(QApplication::activeWindow()), progress_(progress) {
        setWindowTitle(title);
        setObjectName("progress");
        setModal(true);
        setMinimumWidth(340);
        auto* cancel = new QDialogButtonBox(QDialogButtonBox::Cancel);
        connect(cancel, &QDialogButtonBox::rejected, this, &JobDialog::reject);
        bar_->setTextVisible(false);
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(plainText(title));
        layout->addWidget(bar_);
        layout->addWidget(cancel);
    }

    void refresh() {
        // A job that cannot tell how far it is shows only that it is busy.
        bar_->setMaximum(progress_.fraction() > 0 ? 100 : 0);
        bar_->setValue(int(100 * progress_.fraction()));
    }
    void reject() override { progress_.cancel(); }

private:
    Progress& progress_;
    QProgressBar* bar_ = new QProgressBar;
};

void runBehindDialog(const QString& title, std::function<void(Progress&)> job, bool mayAbandon) {
    const QScopedValueRollback busy(jobRunning(), true);
    auto running = std::make_unique<Running>();
    QEventLoop& loop = running->loop;
    Progress& progress = running->progress;
    running->done = std::async(std::launch::async, [&loop, &progress, job = std::move(job)]() mutable {
        const auto wake =
            qScopeGuard([&] { QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection); });
        std::exchange(job, nullptr)(progress);
    });
    if (!running->endsWithin(80ms)) {
        const BackgroundJob::Hold hold;
        // A dialog that only flashes by is a nuisance, so at first input just waits its turn.
        std::optional<JobDialog> dialog;
        bool waiting = true;
        QTimer timer;
        QObject::connect(&timer, &QTimer::timeout, [&] {
            if (dialog) dialog->refresh();
            waiting = false;
            if (!dialog || (mayAbandon && progress.cancelled())) loop.quit();
        });
        timer.start(250ms);
        loop.exec(QEventLoop::ExcludeUserInputEvents);
        if (!waiting && !running->endsWithin(5ms)) {
            dialog.emplace(title, progress);
            dialog->refresh();
            dialog->show();
            timer.start(30ms);
            loop.exec();
        }
    }
    if (mayAbandon && progress.cancelled()) {
        abandon(std::move(running));
        progress.stopIfCancelled();
    } else {
        running->done.get();
    }
}

}  // namespace

bool isJobRunning() { return jobRunning(); }

void runWithProgress(const QString& title, const std::function<void(Progress&)>& job) {
    runBehindDialog(title, job, false);
}

void runOrAbandon(const QString& title, const std::function<void(Progress&)>& job) {
    runBehindDialog(title, job, true);
}

}  // namespace sinew
