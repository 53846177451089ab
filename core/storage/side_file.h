#pragma once

#include "core/formats/source.h"
#include "core/storage/staged_file.h"

namespace sinew {

/// "hero.fbx.sinew" for "hero.fbx". For a link, it is beside the file that the link leads to, unless there is
/// one beside the link.
Path sideFilePath(const Path& model);

struct LoadedSideFile {
    std::string checksum;  ///< Empty if there is none.
    bool fits = true;      ///< As Carried::whole.
    std::vector<std::string> notes;
};

/// Adds what was kept beside the model to `state`. Throws Error for a side file that cannot be read, since a later
/// save would replace it.
LoadedSideFile loadSideFile(State& state, const Path& model, const std::string& modelChecksum);

/// Copies the side file to a name that no save will replace, and says so.
std::vector<std::string> keepSideFile(const Path& model);

/// A side file that is ready to follow its model into place.
class StagedSideFile {
public:
    /// `modelChecksum` is of the model with `changes` in it.
    StagedSideFile(const Changes& changes, const Path& model, const std::string& modelChecksum);

    /// Puts in place a side file whose save was killed after the model's. Call it first, or staging writes over that.
    static void finishKilledSave(const Path& model);

    bool writes() const { return staged_.has_value(); }
    /// Of the file once it is committed; empty if there is none.
    const std::string& checksum() const { return checksum_; }
    /// Writes it, or removes the old one if there is nothing to keep. The old one stays as a backup.
    void commit();

private:
    Path path_;
    std::string checksum_;
    std::optional<StagedFile> staged_;
};

}  // namespace sinew
