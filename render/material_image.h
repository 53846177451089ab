#pragma once

#include <QImage>

#include "core/rig/rig.h"

namespace sinew {

/// A material's texture with its opacity in the alpha; null if it has none, or that is missing or unreadable.
QImage imageOf(const Material& material);

/// The names of the textures that are missing, or in a format that cannot be shown.
std::vector<std::string> missingTextures(const Rig& rig);

}  // namespace sinew
