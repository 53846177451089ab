#pragma once

#include "core/base/phrase.h"
#include "core/ops/operation.h"

namespace sinew {

inline Report selectionReport(const State& state) {
    return {phrase("%1 selected", countedVertices(state.selection.count())), {}};
}

}  // namespace sinew
