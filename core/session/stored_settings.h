#pragma once

#include "core/ops/step.h"
#include "core/state/state.h"

namespace sinew {

/// A script cannot see the active mask or the lowered influence limit that a side file brought in with `opened`.
/// This gives a sentence for each of them without which `step` would have made something else than `after`.
std::vector<std::string> heldBackByStoredSettings(const State& opened, const State& before, const Step& step,
                                                  const State& after);

}  // namespace sinew
