#include "ui/files/recovery.h"

#include <QStandardPaths>

#include "ui/widgets/text.h"

namespace sinew {

using namespace std::chrono_literals;

Recovery::Recovery(Editor& editor) : editor_(editor), file_(folder()) {
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &Recovery::write);
    // Not restarted by later edits, or steady painting would put it off for ever.
    connect(&editor, &Editor::edited, this, [this] {
        if (!timer_.isActive()) timer_.start(std::max(400ms, 3 * lastDuration_.load()));
    });
}

Recovery::~Recovery() { timer_.isActive() ? flush() : finishWriting(); }

Path Recovery::folder() {
    return pathOf(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)) / "recovery";
}

void Recovery::setModelPaths(std::vector<std::string> paths) {
    modelPaths_ = std::move(paths);
    written_.reset();
    write();
}

bool Recovery::finishWriting() {
    writer_.waitForDone();
    const bool written = !failed_.exchange(false);
    if (!written) written_.reset();
    return written;
}

bool Recovery::flush() {
    finishWriting();
    write();
    return finishWriting();
}

void Recovery::discard() {
    timer_.stop();
    finishWriting();
    written_.reset();
    file_.remove();
}

void Recovery::write() {
    if (writer_.activeThreadCount() > 0) {
        timer_.start(50ms);
        return;
    }
    finishWriting();
    const Document& document = editor_.document();
    if (!document.isModified()) {
        discard();
        return;
    }
    if (written_ && sameSavedParts(*written_, document.committed())) return;
    written_ = document.committed();
    writer_.start([this, work = editor_.session().unsavedWork(modelPaths_)] {
        const auto start = std::chrono::steady_clock::now();
        const Result<> result = attempt("", [&] { file_.write(work()); });
        lastDuration_ = std::chrono::round<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
        if (result) return;
        failed_ = true;
        QMetaObject::invokeMethod(this, [this, cause = qt(result.error())] {
            editor_.warn(tr("Unsaved work cannot be kept for recovery (%1). Save soon.").arg(cause));
        });
    });
}

}  // namespace sinew
