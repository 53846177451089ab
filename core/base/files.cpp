#include "core/base/files.h"

#include <libdeflate.h>

#include <QDir>
#include <QTextStream>
#include <format>

#include "core/base/limits.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/text.h"

namespace sinew {
namespace {

QByteArray borrowed(std::string_view bytes) { return QByteArray::fromRawData(bytes.data(), qsizetype(bytes.size())); }

constexpr qint64 kBlockBytes = 1 << 20;

uint32_t crcOf(uint32_t before, std::string_view bytes) { return libdeflate_crc32(before, bytes.data(), bytes.size()); }

}  // namespace

Path pathFromUtf8(std::string_view text) {
    // On Windows a path is converted, and a name in an old encoding would throw.
    const std::string valid = validUtf8(text);
    return std::u8string(valid.begin(), valid.end());
}

std::string utf8Of(const Path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::string extensionOf(const Path& path) { return lowerAscii(utf8Of(path.extension())); }
std::string validUtf8(std::string_view bytes) { return QString::fromUtf8(borrowed(bytes)).toStdString(); }
std::string toBase64(std::string_view bytes) { return borrowed(bytes).toBase64().toStdString(); }

std::string fromBase64(std::string_view text) {
    const auto decoded = QByteArray::fromBase64Encoding(borrowed(text), QByteArray::AbortOnBase64DecodingErrors);
    if (!decoded) throw Error(phrase("its base64 data is damaged"));
    return decoded.decoded.toStdString();
}

std::string readFile(const Path& path) {
    if (isPresent(path) && !isRegularFile(path))
        throw Error(isFolder(path) ? phrase("it is a folder") : phrase("it is not a regular file"));
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) throw Error(file.errorString().toStdString());
    requireAtMost(size_t(file.size()), kMaxFileBytes, "bytes");
    std::string bytes(size_t(file.size()), '\0');
    if (file.read(bytes.data(), qint64(bytes.size())) != qint64(bytes.size()))
        throw Error(file.errorString().toStdString());
    return bytes;
}

std::string textIn(std::string_view bytes) { return QTextStream(borrowed(bytes)).readAll().toStdString(); }

Path behindLinks(const Path& path) {
    constexpr int kMaxLinks = 40;
    Path real = path;
    for (int links = 0; links < kMaxLinks && isLink(real); ++links) {
#ifdef Q_OS_WIN
        real = QFileInfo(real).filesystemSymLinkTarget();
#else
        // Qt would cancel a ".." against a folder that is itself a link.
        std::error_code ignored;
        real = real.parent_path() / std::filesystem::read_symlink(real, ignored);
#endif
    }
    return real;
}

Path absoluteOf(const Path& path) {
    return path.empty() ? path
                        : QFileInfo(QDir::current().absoluteFilePath(QFileInfo(path).filePath())).filesystemFilePath();
}

bool isPresent(const Path& path) { return QFileInfo(path).exists(); }

bool holds(const Path& path, std::string_view bytes) {
    QFile file(path);
    if (file.size() != qint64(bytes.size()) || !isRegularFile(path) || !file.open(QIODevice::ReadOnly)) return false;
    for (size_t at = 0; at < bytes.size(); at += kBlockBytes) {
        if (file.read(kBlockBytes) != borrowed(bytes.substr(at, kBlockBytes))) return false;
    }
    return true;
}

std::string checksumOf(std::string_view bytes) { return std::format("{}-{}", bytes.size(), crcOf(0, bytes)); }

std::string checksumOfFile(const Path& path) {
    QFile file(path);
    if (!isRegularFile(path) || !file.open(QIODevice::ReadOnly)) return "";
    uint32_t crc = 0;
    for (QByteArray block; !(block = file.read(kBlockBytes)).isEmpty();)
        crc = crcOf(crc, {block.data(), size_t(block.size())});
    return std::format("{}-{}", file.pos(), crc);
}

}  // namespace sinew
