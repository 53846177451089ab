#pragma once

#include "core/state/state.h"

namespace sinew {

/// Runs `edit` as if the composite were all there is, and then makes the layers give its result: in the active
/// layer where that has the last word, and otherwise in a layer on top. Returns that one's name, if it was needed.
std::optional<std::string> editComposite(State& state, const std::function<void(State&)>& edit);

}  // namespace sinew
