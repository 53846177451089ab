#pragma once

#include "core/weights/skin_view.h"

namespace sinew {

/// A stretch of the body that a bone carries, in the bind pose.
struct Segment {
    BoneId bone;
    glm::vec3 from;
    glm::vec3 to;
    float girth = 0;  ///< The radius of the flesh around it; next to nothing for a joint that lies in the skin.

    glm::vec3 nearestTo(glm::vec3 point) const { return glm::mix(from, to, closestOnSegment(point, from, to)); }
};

/// Files hold joints, not bones. This gives each of `bones` one or more segments, from the skeleton and the shape
/// of one look.
std::vector<Segment> segmentsOf(const SkinView& skin, uint32_t look, std::span<const BoneId> bones);

}  // namespace sinew
