#pragma once

#include "core/ops/operation.h"
#include "core/ops/step.h"
#include "core/paint/footprint.h"
#include "core/paint/stroke.h"

namespace sinew {

Report reportOf(const Stroke& stroke);

/// The steps that replay what a tool did in the window.
Step strokeStep(const State& state, const Brush& brush, const Channels& channels, std::span<const Dab> dabs);
Step gradientStep(const State& state, const Brush& brush, const Channels& channels, const Gradient& gradient);
Step floodStep(const State& state, const Brush& brush, const Channels& channels);

}  // namespace sinew
