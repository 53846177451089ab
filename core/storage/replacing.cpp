#include "core/storage/replacing.h"

#include <QFile>

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"

#ifdef Q_OS_WIN
#include <io.h>
#include <qt_windows.h>

#include <QDeadlineTimer>
#include <QThread>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif
#ifdef Q_OS_LINUX
#include <sys/xattr.h>
#endif

namespace sinew {

#ifdef Q_OS_WIN

void moveOver(const Path& from, const Path& to) {
    // An engine's importer, a virus scanner and a sync client each read a file as soon as it changes.
    const QDeadlineTimer patience(std::chrono::seconds(5));
    while (MoveFileExW(systemPathOf(from).c_str(), systemPathOf(to).c_str(),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) == 0) {
        const DWORD error = GetLastError();
        if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION && error != ERROR_LOCK_VIOLATION)
            throw Error(qt_error_string(int(error)).toStdString());
        if (patience.hasExpired())
            throw Error(phrase("another program has %1 open, or you may not replace it", utf8Of(to.filename())));
        QThread::msleep(25);
    }
}

bool copyAccess(const Path& from, QFileDevice& to) {
    DWORD size = 0;
    GetFileSecurityW(systemPathOf(from).c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
    std::string list(size, '\0');
    if (size == 0 ||
        GetFileSecurityW(systemPathOf(from).c_str(), DACL_SECURITY_INFORMATION, list.data(), size, &size) == 0)
        return true;
    // The handle that Qt writes through may not change who has access.
    HANDLE file = ReOpenFile(HANDLE(_get_osfhandle(to.handle())), WRITE_DAC,
                             FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0);
    if (file == INVALID_HANDLE_VALUE) return false;
    const bool given = SetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, list.data()) != 0;
    CloseHandle(file);
    return given;
}

void flushToDisk(const QFileDevice& file) { _commit(file.handle()); }

#else

void moveOver(const Path& from, const Path& to) {
    std::error_code error;
    std::filesystem::rename(from, to, error);
    if (error) throw Error(error.message());
}

bool copyAccess(const Path& from, QFileDevice& to) {
    struct stat old{};
    if (stat(from.c_str(), &old) != 0) return true;
    const bool sameGroup = fchown(to.handle(), uid_t(-1), old.st_gid) == 0;
    const bool sameOwner = fchown(to.handle(), old.st_uid, gid_t(-1)) == 0;
    // Through Qt, or the QSaveFile of 6.12 would put its own on them.
    to.setPermissions(QFile::permissions(from) & ~(QFile::ReadUser | QFile::WriteUser | QFile::ExeUser));
#ifdef Q_OS_LINUX
    constexpr const char* kAccessList = "system.posix_acl_access";
    std::string list(size_t(1) << 16, '\0');
    if (const ssize_t size = getxattr(from.c_str(), kAccessList, list.data(), list.size()); size > 0)
        fsetxattr(to.handle(), kAccessList, list.data(), size_t(size), 0);
#endif
    return sameGroup && sameOwner;
}

void flushToDisk(const QFileDevice& file) { fsync(file.handle()); }

#endif

}  // namespace sinew
