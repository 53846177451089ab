#pragma once

#include "core/formats/fbx/objects.h"
#include "core/rig/clip.h"

namespace sinew::fbx {

/// The number that the scene has for each Model (its node) and each BlendShapeChannel (its morph target).
using Numbers = std::unordered_map<const Object*, uint32_t>;

/// One clip for each AnimationStack that animates something. They evaluate the file's own curves, because
/// Assimp's resampling loses pivots and tangents.
std::vector<Clip> readClips(const Tree& tree, const Objects& objects, const Numbers& numbers);

}  // namespace sinew::fbx
