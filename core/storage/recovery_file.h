#pragma once

#include <chrono>
#include <memory>

#include "core/base/files.h"
#include "core/storage/work.h"

class QLockFile;

namespace sinew {

/// One run's file of unsaved work, in a folder of Sinew's own. It outlives this object unless remove() is called.
class RecoveryFile {
public:
    explicit RecoveryFile(const Path& folder);
    ~RecoveryFile();

    /// Throws Error.
    void write(const Work& work) const;
    void remove() const;

private:
    Path path_;
    std::unique_ptr<QLockFile> inUse_;
};

/// Keeps work as it is, until the rigger discards it. Throws Error.
void setAside(const Work& work, const Path& folder);

struct KeptWork {
    Path file;
    std::vector<std::string> models;  ///< Their paths: one, or all of a scene.
    std::chrono::sys_time<std::chrono::milliseconds> written;
    bool isSetAside;  ///< If not, a run that is no longer alive has left it.
};

/// The newest first.
std::vector<KeptWork> keptWorkIn(const Path& folder);

}  // namespace sinew
