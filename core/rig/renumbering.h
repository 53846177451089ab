#pragma once

#include <span>

#include "core/base/geometry.h"

namespace sinew {

/// True if the two lists have the same places in another order: nearly every vertex that is not where its number
/// says stands just where another one stood. Vertices that were merely moved do not.
bool isReordered(std::span<const glm::vec3> before, std::span<const glm::vec3> after);

}  // namespace sinew
