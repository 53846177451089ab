#pragma once

#include "core/solve/bind/limb_choice.h"

namespace sinew {

/// Gives the bones of hair, skirts, busts and what is worn their part of the pieces that they lie on or in.
void bindStrands(const Body& body, std::span<const Limb> limbs, const LimbChoice& choice, Binding& binding);

}  // namespace sinew
