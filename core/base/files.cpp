#include "core/base/files.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>
#include <QTextStream>

#include "core/base/limits.h"
#include "core/base/phrase.h"
#include "core/base/text.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

QByteArray borrowed(std::string_view bytes) { return QByteArray::fromRawData(bytes.data(), qsizetype(bytes.size())); }

void check(const std::error_code& error) {
    if (error) throw Error(error.message());
}

/// Writing through a link should change the file and keep the link.
Path resolved(const Path& path) {
    std::error_code error;
    const Path real = fs::weakly_canonical(path, error);
    return error ? path : real;
}

void writeAndFlush(const Path& path, std::string_view bytes) {
    QSaveFile file(QFileInfo(path).filePath());
    // On Qt 6.4, commit() alone accepts a file that was cut short.
    const bool written = file.open(QIODevice::WriteOnly) &&
                         file.write(bytes.data(), qint64(bytes.size())) == qint64(bytes.size()) && file.flush() &&
                         file.commit();
    if (!written) throw Error(file.errorString().toStdString());
}

bool holds(const Path& path, std::string_view bytes) {
    constexpr qint64 kBlockBytes = 1 << 20;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly) || file.size() != qint64(bytes.size())) return false;
    for (size_t at = 0; at < bytes.size(); at += kBlockBytes) {
        if (file.read(kBlockBytes) != borrowed(bytes.substr(at, kBlockBytes))) return false;
    }
    return true;
}

}  // namespace

Path pathFromUtf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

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
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    check(error);
    if (!fs::is_regular_file(status))
        throw Error(fs::is_directory(status) ? phrase("it is a folder") : phrase("it is not a regular file"));
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) throw Error(file.errorString().toStdString());
    requireAtMost(size_t(file.size()), kMaxFileBytes, "bytes");
    std::string bytes(size_t(file.size()), '\0');
    if (file.read(bytes.data(), qint64(bytes.size())) != qint64(bytes.size()))
        throw Error(file.errorString().toStdString());
    return bytes;
}

std::string readTextFile(const Path& path) {
    const std::string bytes = readFile(path);
    return QTextStream(borrowed(bytes)).readAll().toStdString();
}

FileStamp FileStamp::of(const Path& path) {
    std::error_code ignored;
    return {fs::file_size(path, ignored), fs::last_write_time(path, ignored)};
}

Path StagedFile::stagingPath(const Path& target) {
    const Path real = resolved(target);
    return real.parent_path() / pathFromUtf8("." + utf8Of(real.filename()) + ".saving");
}

StagedFile::StagedFile(const Path& target, std::string_view bytes)
    : target_(resolved(target)), staged_(stagingPath(target)) {
    std::error_code error;
    const fs::file_status status = fs::status(target_, error);
    if (fs::exists(status) && !fs::is_regular_file(status)) throw Error(phrase("it is not a regular file"));
    if (fs::exists(status) && !QFileInfo(target_).isWritable()) throw Error(phrase("it is read-only"));
    fs::remove(staged_, error);  // A link left there must not be followed.
    writeAndFlush(staged_, bytes);
    if (!holds(staged_, bytes)) {
        fs::remove(staged_, error);
        throw Error(phrase("what was written did not read back the same"));
    }
    if (fs::exists(status)) fs::permissions(staged_, status.permissions(), error);
}

StagedFile::~StagedFile() {
    std::error_code ignored;
    if (!staged_.empty()) fs::remove(staged_, ignored);
}

void StagedFile::backUpTarget() const {
    std::error_code error;
    if (!fs::exists(target_, error)) return;
    const Path backup = Path(target_) += ".bak";
    const Path copy = stagingPath(target_) += ".bak";
    fs::remove(copy, error);
    fs::copy_file(target_, copy, error);
    if (!error) fs::rename(copy, backup, error);
    std::error_code ignored;
    if (error) fs::remove(copy, ignored);
    check(error);
}

void StagedFile::commit() {
    std::error_code error;
    fs::rename(staged_, target_, error);
    check(error);
    staged_.clear();
}

}  // namespace sinew
