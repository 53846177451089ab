#pragma once

#include "core/ops/step.h"
#include "core/storage/work.h"

namespace sinew {

/// The step that puts this work on a model. It needs no other file.
Step restoreWorkStep(Work work);

}  // namespace sinew
