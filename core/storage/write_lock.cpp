#include "core/storage/write_lock.h"

#include <QFileInfo>
#include <QLockFile>
#include <QThread>
#include <format>

namespace sinew {

Path hiddenBeside(const Path& path, std::string_view purpose) {
    const Path real = behindLinks(path);
    return real.parent_path() / pathFromUtf8(std::format(".{}.{}", utf8Of(real.filename()), purpose));
}

WriteLock::WriteLock(const Path& path, std::string_view purpose, Progress* progress) {
    const QFileInfo info(hiddenBeside(path, purpose));
    file_ = std::make_unique<QLockFile>(info.absoluteFilePath());
    // This is for a lock whose holder was killed before it wrote its name. Qt never breaks one that is held.
    file_->setStaleLockTime(1000);
    while (!file_->tryLock()) {
        if (file_->error() != QLockFile::LockFailedError) {
            throw Error(QFileInfo(info.absolutePath()).isDir() ? phrase("its folder cannot be written to")
                                                               : phrase("its folder does not exist"));
        }
        if (progress != nullptr) progress->reach(progress->fraction());
        QThread::msleep(10);
    }
}

WriteLock::WriteLock(WriteLock&&) noexcept = default;
WriteLock::~WriteLock() = default;

}  // namespace sinew
