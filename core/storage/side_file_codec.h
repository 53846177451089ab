#pragma once

#include "core/state/state.h"

namespace sinew {

/// Work that a model's file does not hold, as versioned JSON; docs/files.md gives the format. It names bones
/// and meshes, so it still applies, as far as it fits, after the model was changed elsewhere.
enum class WorkKind : uint8_t {
    /// Beside a saved model. Its stored weights count only where they agree with the model's shares.
    SideFile,
    /// Not saved yet, for recovery and reloading. Its weights win, and it has the bones and skins that were added.
    UnsavedEdits,
};

struct WorkHeader {
    std::string model;  ///< A side file's is the checksum of the model; that of unsaved edits is its path.
};

/// `vertices` are those whose rows to keep.
std::string encodeWork(const State& state, WorkKind kind, std::span<const VertexId> vertices, const WorkHeader& header);

/// Both throw Error if `text` is not such a file, or is of a later version.
WorkHeader readWorkHeader(std::string_view text);
/// Returns a sentence for each thing that no longer fits. The caller then rebuilds the topology.
std::vector<std::string> applyWork(State& state, WorkKind kind, std::string_view text);

}  // namespace sinew
