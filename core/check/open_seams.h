#pragma once

#include "core/state/state.h"

namespace sinew {

/// The pairs of points that a seam runs between, and that are not copies as their weights differ. Lips and eyelids,
/// which are meant to part, are not among them.
std::vector<std::pair<VertexId, VertexId>> findOpenSeams(const State& state);

}  // namespace sinew
