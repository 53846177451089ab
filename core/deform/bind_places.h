#pragma once

#include "core/weights/skin_view.h"

namespace sinew {

/// Puts a mesh's bind positions where it stood when it was bound, or where its node has it.
void placeAsModelled(Rig& rig, const Skeleton& skeleton, MeshId mesh);

/// If the mesh was bound in another pose than the bind pose, puts its bind positions where its weights take it, which
/// is on the body. Returns whether it was.
bool placeAsSkinned(Rig& rig, const Skeleton& skeleton, const Weights& weights, MeshId mesh);

/// A copy of the rig in which the bind positions of `meshes` have followed their bones, each moved by its `motions`.
std::shared_ptr<const Rig> movedBy(const SkinView& skin, std::span<const MeshId> meshes,
                                   std::span<const glm::mat4> motions);

/// Skeleton::fitOf(), with what counts as no motion on this rig.
std::vector<glm::mat4> fitOf(const Rig& rig, const Skeleton& skeleton, MeshId mesh);

}  // namespace sinew
