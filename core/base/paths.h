#pragma once

#include <chrono>
#include <functional>

#include "core/base/files.h"

// These ask Qt and not std::filesystem, which under MinGW takes //server/share for a local folder, stops at 260
// letters, and has times in whole seconds.

namespace sinew {

bool isFolder(const Path& path);
bool isRegularFile(const Path& path);
/// Even one that leads nowhere.
bool isLink(const Path& path);
/// False if either is missing.
bool isSameFile(const Path& a, const Path& b);
/// Absolute, and without links or dots as far as it exists.
Path resolvedOf(const Path& path);
/// Absolute where there is no way from `folder`, as to another drive.
Path relativeTo(const Path& path, const Path& folder);
/// For a library or a system call that takes the path as it is.
Path systemPathOf(const Path& path);
std::chrono::sys_time<std::chrono::milliseconds> timeWritten(const Path& path);

/// Until `visit` returns false.
void forEachIn(const Path& folder, const std::function<bool(const Path&)>& visit);
// A failure of these two shows when the file is written.
void makeFolders(const Path& folder);
void removeFile(const Path& path);

}  // namespace sinew
