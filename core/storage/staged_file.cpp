#include "core/storage/staged_file.h"

#include <QFileInfo>
#include <QSaveFile>

#include "core/base/paths.h"
#include "core/storage/replacing.h"

namespace sinew {
namespace {

bool writeAll(QFileDevice& file, std::string_view bytes) {
    return file.write(bytes.data(), qint64(bytes.size())) == qint64(bytes.size()) && file.flush();
}

/// Returns what copyAccess() does.
bool writeFresh(const Path& path, std::string_view bytes, const Path& like) {
    removeFile(path);  // A link left there must not be followed.
    QSaveFile file(QFileInfo(path).filePath());
    if (!file.open(QIODevice::WriteOnly)) throw Error(file.errorString().toStdString());
    const bool sameAccess = copyAccess(like, file);
    // On Qt 6.4, commit() alone accepts a file that was cut short.
    if (!writeAll(file, bytes) || !file.commit()) throw Error(file.errorString().toStdString());
    if (holds(path, bytes)) return sameAccess;
    removeFile(path);
    throw Error(phrase("what was written did not read back the same"));
}

void overwrite(const Path& target, const Path& content) {
    const std::string bytes = readFile(content);
    QFile file(target);
    const bool written = file.open(QIODevice::ReadWrite) && writeAll(file, bytes) && file.resize(qint64(bytes.size()));
    flushToDisk(file);
    if (!written || !holds(target, bytes))
        throw Error(phrase("it could not be written to its end. The whole file is at %1.", utf8Of(content)));
}

}  // namespace

StagedFile::StagedFile(const Path& target, std::string_view bytes, const Path& like)
    : target_(behindLinks(target)), staged_(stagingPath(target)) {
    const QFileInfo old(target_);
    if (old.exists() && !old.isFile()) throw Error(phrase("it is not a regular file"));
    if (old.exists() && !old.isWritable()) throw Error(phrase("it is read-only"));
    overwrites_ = !writeFresh(staged_, bytes, old.exists() ? target_ : like) && old.exists();
}

StagedFile::~StagedFile() {
    if (!staged_.empty()) removeFile(staged_);
}

void StagedFile::commit() {
    const Path whole = overwritingPath(target_);
    moveOver(staged_, overwrites_ ? whole : target_);
    staged_.clear();
    if (!overwrites_) return;
    overwrite(target_, whole);
    removeFile(whole);
}

void writeFile(const Path& path, std::string_view bytes) {
    const WriteLock lock(path);
    StagedFile(path, bytes).commit();
}

void copyFile(const Path& original, const Path& copy) {
    const Path staged = hiddenBeside(original, "copying");
    writeFresh(staged, readFile(original), original);
    moveOver(staged, copy);
}

}  // namespace sinew
