#pragma once

#include "core/paint/brush_type.h"

namespace sinew {

// Each is defined in the file of its name, and listed in paint/brush_type.cpp.
BrushType drawBrush();
BrushType addBrush();
BrushType subtractBrush();
BrushType scaleBrush();
BrushType smoothBrush();
BrushType sharpenBrush();
BrushType smearBrush();
BrushType averageBrush();
BrushType eraseBrush();
BrushType fixBrush();
BrushType optimizeBrush();

}  // namespace sinew
