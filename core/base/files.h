#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sinew {

using Path = std::filesystem::path;

Path pathFromUtf8(std::string_view text);
std::string utf8Of(const Path& path);
/// In lower case, with its dot.
std::string extensionOf(const Path& path);
/// Replaces bytes that are not UTF-8, so that a name from a file can be shown and stored.
std::string validUtf8(std::string_view bytes);
std::string toBase64(std::string_view bytes);
/// Throws Error if it is not base64.
std::string fromBase64(std::string_view text);

/// These read regular files only, and throw Error with the cause.
std::string readFile(const Path& path);
/// As UTF-8, from whichever Unicode encoding a byte-order mark names.
std::string readTextFile(const Path& path);

/// Enough to notice that another program has written a file.
struct FileStamp {
    uintmax_t size = 0;
    std::filesystem::file_time_type written;

    bool operator==(const FileStamp&) const = default;
    static FileStamp of(const Path& path);
};

/// The one way that files are written. The content goes beside the target, is flushed to the disk and
/// read back, and only commit() puts it in place; until then the target is untouched. Throws Error.
class StagedFile {
public:
    StagedFile(const Path& target, std::string_view bytes);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    /// Copies what commit() will replace to the same name with ".bak" added.
    void backUpTarget() const;
    void commit();

    /// Where content for `target` waits, and where it is left by a crash.
    static Path stagingPath(const Path& target);

private:
    Path target_;
    Path staged_;
};

inline void writeFile(const Path& path, std::string_view bytes) { StagedFile(path, bytes).commit(); }

}  // namespace sinew
