#pragma once

#include "core/base/progress.h"
#include "core/state/state.h"

namespace sinew {

/// The few frames of a clip in which the selection, or else all that is shown, is distorted most. Rising.
std::vector<int> worstFrames(const State& state, uint32_t clip, Progress& progress);

}  // namespace sinew
