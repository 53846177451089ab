#include "core/storage/staged_file.h"

#include <QFileInfo>
#include <QSaveFile>

#ifdef Q_OS_LINUX
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#endif

namespace sinew {
namespace {

namespace fs = std::filesystem;

void moveOver(const Path& from, const Path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    if (error) throw Error(error.message());
}

/// False if the owner or the group could not be given.
bool copyAccess(const Path& from, QFileDevice& to) {
#ifdef Q_OS_LINUX
    struct stat old{};
    if (stat(from.c_str(), &old) != 0) return true;
    const bool sameGroup = fchown(to.handle(), uid_t(-1), old.st_gid) == 0;
    const bool sameOwner = fchown(to.handle(), old.st_uid, gid_t(-1)) == 0;
    fchmod(to.handle(), old.st_mode & 07777);
    constexpr const char* kAccessList = "system.posix_acl_access";
    std::string list(size_t(1) << 16, '\0');
    if (const ssize_t size = getxattr(from.c_str(), kAccessList, list.data(), list.size()); size > 0)
        fsetxattr(to.handle(), kAccessList, list.data(), size_t(size), 0);
    return sameGroup && sameOwner;
#else
    if (isPresent(from)) to.setPermissions(QFile::permissions(from));
    return true;
#endif
}

bool writeAll(QFileDevice& file, std::string_view bytes) {
    return file.write(bytes.data(), qint64(bytes.size())) == qint64(bytes.size()) && file.flush();
}

/// Returns what copyAccess() does.
bool writeFresh(const Path& path, std::string_view bytes, const Path& like) {
    std::error_code ignored;
    fs::remove(path, ignored);  // A link left there must not be followed.
    QSaveFile file(QFileInfo(path).filePath());
    if (!file.open(QIODevice::WriteOnly)) throw Error(file.errorString().toStdString());
    const bool sameAccess = copyAccess(like, file);
    // On Qt 6.4, commit() alone accepts a file that was cut short.
    if (!writeAll(file, bytes) || !file.commit()) throw Error(file.errorString().toStdString());
    if (holds(path, bytes)) return sameAccess;
    fs::remove(path, ignored);
    throw Error(phrase("what was written did not read back the same"));
}

void overwrite(const Path& target, const Path& content) {
    const std::string bytes = readFile(content);
    QFile file(target);
    const bool written = file.open(QIODevice::ReadWrite) && writeAll(file, bytes) && file.resize(qint64(bytes.size()));
#ifdef Q_OS_LINUX
    fsync(file.handle());
#endif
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
    std::error_code ignored;
    if (!staged_.empty()) fs::remove(staged_, ignored);
}

void StagedFile::commit() {
    const Path whole = overwritingPath(target_);
    moveOver(staged_, overwrites_ ? whole : target_);
    staged_.clear();
    if (!overwrites_) return;
    overwrite(target_, whole);
    std::error_code ignored;
    fs::remove(whole, ignored);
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
