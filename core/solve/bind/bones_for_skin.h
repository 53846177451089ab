#pragma once

#include "core/weights/skin_view.h"

namespace sinew {

/// Of a character's `bones`, those that should have skin: not its helper roots, IK targets and tip markers.
std::vector<BoneId> bonesForSkin(const SkinView& skin, CharacterId character, std::span<const BoneId> bones);

}  // namespace sinew
