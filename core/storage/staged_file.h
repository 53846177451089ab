#pragma once

#include "core/storage/write_lock.h"

namespace sinew {

/// The one way that files are written. The content goes beside the target, is flushed to the disk and read back,
/// and only commit() puts it in place; until then the target is untouched. Hold a WriteLock meanwhile. Throws Error.
class StagedFile {
public:
    /// It keeps the owner and permissions of `target` or, if that is new, takes those of `like`.
    StagedFile(const Path& target, std::string_view bytes, const Path& like = {});
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    void commit();

    /// Where content for `target` waits, and where it is left by a crash.
    static Path stagingPath(const Path& target) { return hiddenBeside(target, "saving"); }
    /// Another user's file cannot be replaced and stay theirs, so it is written over. Its whole new content
    /// waits here until that is done.
    static Path overwritingPath(const Path& target) { return behindLinks(target) += ".whole"; }

private:
    Path target_;
    Path staged_;
    bool overwrites_ = false;
};

void writeFile(const Path& path, std::string_view bytes);
/// Replaces `copy`, if there is one, with a file that has the content, owner and permissions of `original`.
void copyFile(const Path& original, const Path& copy);

}  // namespace sinew
