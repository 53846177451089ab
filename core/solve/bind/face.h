#pragma once

#include "core/base/progress.h"
#include "core/solve/bind/limbs.h"

namespace sinew {

/// Divides the share that `head` has among the bones of its face. An eye takes whole eyeballs, and never skin. The jaw
/// takes what lies under the mouth, and each other bone a soft spot around it.
void bindFace(const Body& body, const Limb& head, Binding& binding, Progress& progress);

}  // namespace sinew
