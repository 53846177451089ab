#pragma once

#include "core/ops/operation.h"

namespace sinew {

// Each is defined in the file of its name, and listed in session/table.cpp.
Operations selectionOperations();
Operations poseOperations();
Operations switchOperations();
Operations layerOperations();
Operations sinkOperations();
Operations maskOperations();
Operations setOperations();
Operations smoothOperations();
Operations strokeOperations();
Operations fixDeformsOperations();
Operations mirrorOperations();
Operations bindOperations();
Operations transferOperations();
Operations unskinOperations();
Operations refillOperations();
Operations seamOperations();
Operations reassignOperations();
Operations cleanUpOperations();
Operations clipOperations();
Operations exchangeOperations();
Operations restoreWorkOperations();

}  // namespace sinew
