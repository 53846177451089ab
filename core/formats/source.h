#pragma once

#include "core/base/files.h"
#include "core/state/state.h"

namespace sinew {

/// What a save has to put into the file that was opened.
class Changes {
public:
    /// `inFile` is what the opened file holds. All three must outlive it.
    Changes(const State& state, const Weights& inFile, std::span<const uint32_t> sceneMeshes);

    const State& state() const { return state_; }
    const Weights& inFile() const { return inFile_; }
    /// The number that the file's reader gave to one of the rig's meshes.
    uint32_t sceneMesh(MeshId mesh) const { return sceneMeshes_[mesh]; }

    bool isChanged(VertexId vertex) const { return changed_[vertex] != 0; }
    bool isMeshChanged(MeshId mesh) const;
    size_t count() const { return size_t(std::ranges::count(changed_, 1)); }
    /// Says which bones were added, if any were.
    std::vector<std::string> notesOnAddedBones() const;
    bool empty() const { return count() == 0 && !std::ranges::contains(state_.skeleton->bones, true, &Bone::added); }

private:
    const State& state_;
    const Weights& inFile_;
    std::span<const uint32_t> sceneMeshes_;
    std::vector<uint8_t> changed_;
};

struct Patched {
    std::string bytes;
    /// Files that the model refers to, and that must be copied for it to work in its new place: from, to.
    std::vector<std::pair<Path, Path>> companions;
    /// The separate buffers that it cannot open without.
    Checksums buffers;
    /// Each thing that was added besides weights.
    std::vector<std::string> notes;
};

/// The bytes that were opened, and how to put weights into them.
class Source {
public:
    virtual ~Source() = default;
    /// "FBX 7.4, binary".
    virtual std::string format() const = 0;
    /// Whether a file with this extension, in lower case, can hold what patch() makes.
    virtual bool fits(const std::string& extension) const = 0;
    virtual const std::string& bytes() const = 0;
    /// The separate buffers that were read with it.
    virtual Checksums buffers() const { return {}; }
    /// The opened file with `changes` in it, made to be stored at `target`. Throws Error.
    virtual Patched patch(const Changes& changes, const Path& target) const = 0;
};

/// Whether a file that a model in `from` refers to by `relative` can be referred to in the same way from
/// `to`. If that takes a copy, adds it to `patched`. Never leads out of `to` or over another file.
bool bringAlong(const Path& relative, const Path& from, const Path& to, Patched& patched);

}  // namespace sinew
