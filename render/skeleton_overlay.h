#pragma once

#include "core/deform/evaluated_pose.h"
#include "render/overlay.h"

namespace sinew {

/// `chosen` are the selected bones, the active one first. Those that are `idle` are drawn faintly.
void drawSkeleton(Overlay& overlay, const EvaluatedPose& evaluated, const Rules& rules, const std::vector<bool>& idle,
                  const Projection& projection, std::span<const BoneId> chosen, BoneId hovered);

/// The bones that are drawn at or close to a pixel, the nearest first.
std::vector<BoneId> bonesAt(const EvaluatedPose& evaluated, const Projection& projection, glm::vec2 pixel);

}  // namespace sinew
