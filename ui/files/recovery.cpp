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
        if (!timer_.isActive()) timer_.start(400ms);
    });
}

Recovery::~Recovery() { timer_.isActive() ? flush() : finishWriting(); }

Path Recovery::folder() {
    return pathOf(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)) / "recovery";
}

void Recovery::setModelPath(const QString& path) {
    finishWriting();
    modelPath_ = path;
    written_.reset();
    write();
}

bool Recovery::finishWriting() {
    const bool written = !writing_.valid() || writing_.get();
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
    if (writing_.valid() && writing_.wait_for(0s) != std::future_status::ready) {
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
    writing_ = std::async(std::launch::async, [this, work = editor_.session().unsavedWork(modelPath_.toStdString())] {
        const Result<> result = attempt("", [&] { file_.write(work()); });
        if (result) return true;
        QMetaObject::invokeMethod(this, [this, cause = qt(result.error())] {
            editor_.warn(tr("Unsaved work cannot be kept for recovery (%1). Save soon.").arg(cause));
        });
        return false;
    });
}

}  // namespace sinew
