#pragma once

#include "core/solve/bind/body.h"

namespace sinew {

/// A stretch of the body that one joint moves, in the bind pose. A bone that branches has several.
struct Limb {
    BoneId bone;
    glm::vec3 from;
    glm::vec3 to;
    bool isLeaf = false;
    bool isBranch = false;  ///< It only leads to where another limb branches off.
    /// The bones that get its skin, from the joint outward: itself, one that stands in for it, or its twist bones.
    std::vector<BoneId> carriers;

    float girth = 0;  ///< The radius of the flesh around it; 0 if it lies in the open.
    struct Wrap {
        float most = 0;  ///< In its best third.
        float mean = 0;
    };
    /// For each piece, how much of the way round the limb it goes. That tells a sleeve from hair that hangs by the arm.
    std::map<uint32_t, Wrap> wraps;

    glm::vec3 nearestTo(glm::vec3 point) const { return glm::mix(from, to, closestOnSegment(point, from, to)); }
    float distanceTo(glm::vec3 point) const { return distanceToSegment(point, from, to); }
    Wrap wrapOf(uint32_t piece) const {
        const auto found = wraps.find(piece);
        return found == wraps.end() ? Wrap() : found->second;
    }
    /// Adds `share` to the row, divided among the carriers by where the point lies along the limb.
    void give(float share, glm::vec3 point, Row& row) const;
};

/// Files hold joints, not bones. This lays out the limbs from the skeleton and the shape. There is at least one.
/// Strands and the bones of the face have none.
std::vector<Limb> limbsOf(const Body& body);

/// Fills in the girth and the wraps.
void measure(const Body& body, Limb& limb);

}  // namespace sinew
