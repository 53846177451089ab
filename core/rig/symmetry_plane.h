#pragma once

#include "core/rig/place_table.h"

namespace sinew {

class Assembly;

/// The plane about which a character's bones and shape are symmetric in the bind pose, wherever it stands and faces.
/// Its normal points to the character's left. `places` has every vertex of the rig.
std::optional<Plane> findOwnPlane(const Assembly& assembly, CharacterId character, const PlaceTable& places);

/// A plane whose normal points along an axis of the world: the character's own, if that nearly does.
Plane findPlaneAlong(const Assembly& assembly, CharacterId character, const PlaceTable& places, int axis);

}  // namespace sinew
