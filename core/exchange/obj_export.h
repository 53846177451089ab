#pragma once

#include "core/state/state.h"

namespace sinew {

/// The skinned meshes as they are posed, in the file's own world units and axes and its own vertex order.
std::string posedObj(const State& state);

}  // namespace sinew
