#pragma once

#include "core/state/state.h"

namespace sinew {

/// The most by which a weight may differ between copies. Eight-bit weights round by up to a 255th on either side.
inline constexpr float kSeamRounding = 0.01f;

/// For each vertex, the lowest of its copies.
std::vector<VertexId> findPoints(const State& state);

}  // namespace sinew
