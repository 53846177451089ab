#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/state/state.h"

namespace sinew {

class Source;

/// The file that a rig came from. Every save patches these same bytes.
struct Origin {
    Path path;
    FileStamp stamp;
    std::string format;
    std::shared_ptr<const Source> source;  ///< Null for a format that can only be converted.
    Weights weights;                       ///< As the file has them.
    std::vector<uint32_t> sceneMeshes;

    /// Whether saving to `target` changes the weights alone.
    bool canPatch(const Path& target) const;
    /// True if `target` is the opened file, and something else has written it since.
    bool isChangedOnDisk(const Path& target) const;
};

struct Model {
    Origin origin;
    State state;
    std::vector<std::string> notes;  ///< What was repaired or left out.
};

/// Reads a model and its side file. A failure names the file and the cause.
Result<Model> openModel(const Path& path, Progress& progress);
/// The same from memory, without a side file. Files that it refers to are looked for beside `path`.
Result<Model> readModel(std::string bytes, const Path& path);

/// What can be borrowed from a file, even one that has no mesh.
struct Motions {
    std::shared_ptr<const Skeleton> skeleton;
    std::vector<Clip> clips;
    size_t morphCount = 0;
    std::vector<std::string> weightedBones;  ///< All of them, in a file with no weights.
};
Result<Motions> openMotions(const Path& path, Progress& progress);

struct Saved {
    size_t changedVertices = 0;
    std::vector<std::string> notes;  ///< Whatever changed besides weights.
};

/// Patches the weights into the origin's bytes, and writes that and the side file. On failure nothing has changed.
Result<Saved> saveModel(const Origin& origin, const State& state, const Path& target, Progress& progress);
/// By the extension: a posed .obj, or a conversion to a new .glb.
Result<Saved> exportModel(const State& state, const Path& target);

}  // namespace sinew
