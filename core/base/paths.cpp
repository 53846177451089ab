#include "core/base/paths.h"

#include <QDateTime>
#include <QDirIterator>

namespace sinew {

bool isFolder(const Path& path) { return QFileInfo(path).isDir(); }
bool isRegularFile(const Path& path) { return QFileInfo(path).isFile(); }
bool isLink(const Path& path) { return QFileInfo(path).isSymbolicLink(); }

bool isSameFile(const Path& a, const Path& b) {
    std::error_code ignored;
    // Qt does not know hard links.
    return isPresent(a) && (QFileInfo(a) == QFileInfo(b) || std::filesystem::equivalent(a, b, ignored));
}

Path resolvedOf(const Path& path) {
    Path known = absoluteOf(path);
    QString rest;
    for (; !isPresent(known) && known.has_relative_path(); known = known.parent_path())
        rest.prepend('/' + QFileInfo(known.filename()).filePath());
    const QString real = QFileInfo(known).canonicalFilePath();
    return QFileInfo(QDir::cleanPath(QDir(real).filePath('.' + rest))).filesystemFilePath();
}

Path relativeTo(const Path& path, const Path& folder) {
    return QFileInfo(QDir(resolvedOf(folder)).relativeFilePath(QFileInfo(resolvedOf(path)).filePath()))
        .filesystemFilePath();
}

Path systemPathOf(const Path& path) {
#ifdef Q_OS_WIN
    // The prefix lifts the limit on its length.
    const QString whole = QDir::toNativeSeparators(QFileInfo(path).absoluteFilePath());
    return (whole.startsWith(R"(\\)") ? R"(\\?\UNC)" + whole.mid(1) : R"(\\?\)" + whole).toStdWString();
#else
    return path;
#endif
}

std::chrono::sys_time<std::chrono::milliseconds> timeWritten(const Path& path) {
    return std::chrono::sys_time(std::chrono::milliseconds(QFileInfo(path).lastModified().toMSecsSinceEpoch()));
}

void forEachIn(const Path& folder, const std::function<bool(const Path&)>& visit) {
    QDirIterator entries(QFileInfo(folder).filePath(), QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    while (!folder.empty() && entries.hasNext() && visit(entries.nextFileInfo().filesystemFilePath())) {
    }
}

void makeFolders(const Path& folder) { QDir().mkpath(QFileInfo(folder).filePath()); }
void removeFile(const Path& path) { QFile::remove(path); }

}  // namespace sinew
