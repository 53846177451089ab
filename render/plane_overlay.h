#pragma once

#include "core/state/state.h"
#include "render/overlay.h"

namespace sinew {

/// Draws the plane of each character that is shown, carried along by its hips, with an arrow to its left.
void drawMirrorPlanes(Overlay& overlay, const State& state, const EvaluatedPose& evaluated,
                      const Projection& projection, MirrorAxis axis);

}  // namespace sinew
