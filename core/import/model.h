#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/state/state.h"

namespace sinew {

class Source;
struct Scene;

/// The file that a rig came from. Every save patches these same bytes.
struct Origin {
    Path path;
    std::string format;
    std::shared_ptr<const Source> source;  ///< Null for a format that can only be converted.
    Weights weights;                       ///< As the file has them.
    std::vector<uint32_t> sceneMeshes;

    /// Whether saving to `target` changes the weights alone.
    bool canPatch(const Path& target) const;
    /// Or else makes a GLB of a format that cannot be written.
    bool canSave(const Path& target) const { return source ? canPatch(target) : extensionOf(target) == ".glb"; }
    Path nameToSave() const { return source ? path.filename() : path.filename().replace_extension(".glb"); }
    /// Its clips cannot be played. Throws Error.
    Scene readAgain() const;
};

struct Model {
    Origin origin;
    State state;
    std::vector<std::string> notes;  ///< What was repaired or left out, and what cannot be saved.
};

/// Reads a model from memory, but for its topology: call weldAlike() once its weights are final. Files that it
/// refers to are looked for beside `path`. Throws Error.
Model importModel(std::string bytes, const Path& path, Progress& progress);
/// The same, ready to edit. A failure names the file and the cause.
Result<Model> readModel(std::string bytes, const Path& path);

/// What can be borrowed from a file, even one that has no mesh.
struct Motions {
    std::shared_ptr<const Skeleton> skeleton;
    std::vector<Clip> clips;
    size_t morphCount = 0;
    std::vector<std::string> weightedBones;  ///< All of them, in a file with no weights.
};
Result<Motions> openMotions(const Path& path, Progress& progress);

/// "Cannot open hero.fbx: ".
std::string cannotOpen(const Path& path);

}  // namespace sinew
