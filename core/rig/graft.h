#pragma once

#include "core/rig/skeleton.h"

namespace sinew {

/// A bone of one skeleton, as another has it.
struct BoneLink {
    BoneId bone = kNone;
    /// The other's world matrix is the first's times this, as two files may give a bone different axes and units.
    glm::mat4 frame{1};
};

/// For each bone of `from`, its namesake in `to`, if it has one.
std::vector<BoneLink> linkBones(const Skeleton& from, const Skeleton& to);
/// The same links, for each of the `count` bones that they lead to.
std::vector<BoneLink> reversed(std::span<const BoneLink> links, size_t count);

/// Gives `to` each of the `wanted` bones of `from` that has no link yet, with the nodes above it, and links them.
void graftBones(const Skeleton& from, std::span<const BoneId> wanted, Skeleton& to, std::vector<BoneLink>& links);

}  // namespace sinew
