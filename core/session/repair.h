#pragma once

#include "core/check/problem.h"
#include "core/ops/operation.h"

namespace sinew {

/// The steps that select a problem's vertices, fix them, and put the selection and the mask back as they are.
std::vector<Step> stepsToFix(const State& state, std::span<const Problem> problems);

/// These run other operations, and so are here and not in ops/.
Operations repairOperations();

}  // namespace sinew
