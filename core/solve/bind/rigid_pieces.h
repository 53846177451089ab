#pragma once

#include "core/solve/bind/limb_choice.h"

namespace sinew {

/// Plates and a robot's parts go wholly to one bone. Buttons and buckles ride on what is under them, without bending.
void stiffenPieces(const Body& body, const LimbChoice& choice, Binding& binding);

}  // namespace sinew
