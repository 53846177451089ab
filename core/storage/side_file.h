#pragma once

#include "core/formats/source.h"

namespace sinew {

/// "hero.fbx.sinew" for "hero.fbx".
Path sideFilePath(const Path& model);

/// Adds what was kept beside the model to `state`, and returns what no longer fits. Throws Error for a
/// side file that cannot be read, since a later save would replace it.
std::vector<std::string> loadSideFile(State& state, const Path& model, std::string_view modelBytes);

/// A side file that is ready to follow its model into place.
class StagedSideFile {
public:
    /// `modelBytes` is the model with `changes` in it.
    StagedSideFile(const Changes& changes, const Path& model, std::string_view modelBytes);
    /// Writes it, or removes the old one if there is nothing to keep.
    void commit();

private:
    Path path_;
    bool needed_ = false;
    std::optional<StagedFile> staged_;
};

}  // namespace sinew
