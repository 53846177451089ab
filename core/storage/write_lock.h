#pragma once

#include <memory>

#include "core/base/files.h"
#include "core/base/progress.h"

class QLockFile;

namespace sinew {

/// A hidden file beside the one that `path` leads to: ".hero.fbx.saving" for the purpose "saving".
Path hiddenBeside(const Path& path, std::string_view purpose);

/// Makes Sinew's writers of one file take turns, across processes. One that was killed holds nobody up.
class WriteLock {
public:
    /// Waits for the turn. Throws Error if the folder cannot be written, or the wait is cancelled.
    explicit WriteLock(const Path& path, std::string_view purpose = "lock", Progress* progress = nullptr);
    WriteLock(WriteLock&&) noexcept;
    ~WriteLock();

private:
    std::unique_ptr<QLockFile> file_;
};

}  // namespace sinew
