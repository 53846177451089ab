#pragma once

#include <filesystem>
#include <map>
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
std::string textIn(std::string_view bytes);
inline std::string readTextFile(const Path& path) { return textIn(readFile(path)); }

/// The file that `path` leads to through any symbolic links, whether or not it exists yet.
Path behindLinks(const Path& path);
Path absoluteOf(const Path& path);
bool isPresent(const Path& path);
/// True if the file has just these bytes.
bool holds(const Path& path, std::string_view bytes);

/// The size and the CRC-32, as text.
std::string checksumOf(std::string_view bytes);
/// Empty for a file that is missing or cannot be read.
std::string checksumOfFile(const Path& path);
/// What some files held when they were last read or written.
using Checksums = std::map<Path, std::string>;

}  // namespace sinew
