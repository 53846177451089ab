#pragma once

#include "core/ops/operation.h"

namespace sinew {

/// The meshes with no skin that an operation which skins should give one: those that are selected or, with
/// nothing selected, the parts of the character. `report` is told of scenery and props that are passed over.
/// Throws Error for a mesh that is only partly selected.
std::vector<MeshId> meshesToSkin(const State& state, Report& report);

void addSkins(State& state, std::span<const MeshId> meshes);

}  // namespace sinew
