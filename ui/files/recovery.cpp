#include "ui/files/recovery.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "core/storage/side_file_codec.h"
#include "ui/widgets/text.h"

namespace sinew {
namespace {

using namespace std::chrono_literals;

QDir recoveryFolder() {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery");
    folder.mkpath(".");
    return folder;
}

std::string encode(const State& state, const State& saved, const std::string& modelPath) {
    return encodeWork(state, WorkKind::UnsavedEdits, state.weights.differingFrom(saved.weights), {modelPath});
}

}  // namespace

Recovery::Recovery(Editor& editor)
    : editor_(editor),
      file_(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".sinew")),
      lock_(file_ + ".lock") {
    lock_.tryLock();
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &Recovery::write);
    // Not restarted by later edits, or steady painting would put it off for ever.
    connect(&editor, &Editor::edited, this, [this] {
        if (!timer_.isActive()) timer_.start(400ms);
    });
}

Recovery::~Recovery() {
    finishWriting();
    QFile::remove(file_);
}

void Recovery::setModelPath(const QString& path) {
    modelPath_ = path;
    written_.reset();
    finishWriting();
    write();
}

std::string Recovery::unsavedEdits() const {
    return encode(editor_.document().committed(), editor_.document().saved(), modelPath_.toStdString());
}

void Recovery::write() {
    if (writing_.valid() && writing_.wait_for(0s) != std::future_status::ready) {
        timer_.start(50ms);
        return;
    }
    const Document& document = editor_.document();
    if (!document.isModified()) {
        written_.reset();
        QFile::remove(file_);
        return;
    }
    if (written_ && sameSavedParts(*written_, document.committed())) return;
    written_ = document.committed();
    writing_ = std::async(std::launch::async, [this, state = document.committed(), saved = document.saved(),
                                               model = modelPath_.toStdString()] {
        const Result<> result = attempt("", [&] { writeFile(pathOf(file_), encode(state, saved, model)); });
        if (result) return;
        QMetaObject::invokeMethod(this, [this, cause = qt(result.error())] {
            editor_.warn(tr("Unsaved work cannot be kept for recovery (%1). Save soon.").arg(cause));
        });
    });
}

std::vector<Recovery::Leftover> Recovery::leftovers() {
    std::vector<Leftover> found;
    for (const QFileInfo& info : recoveryFolder().entryInfoList({"*.sinew"}, QDir::Files, QDir::Time)) {
        QLockFile lock(info.filePath() + ".lock");
        lock.setStaleLockTime(0);  // A lock is stale only when its process is gone, however old it is.
        if (!lock.tryLock()) continue;
        auto leftover = attempt("", [&] {
            std::string edits = readFile(pathOf(info.filePath()));
            return Leftover{info.filePath(), qt(readWorkHeader(edits).model), info.lastModified(), std::move(edits)};
        });
        if (leftover) found.push_back(std::move(*leftover));
    }
    return found;
}

}  // namespace sinew
