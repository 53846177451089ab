#pragma once

#include "core/solve/dress/body_fitter.h"

namespace sinew {

/// For each of `meshes`, how the body stands in it. Meshes that were modelled together share one fit, which also places
/// a buckle that could lie anywhere.
std::vector<BodyFit> fitOutfit(const BodyFitter& body, float bodySize, const Rig& rig, std::span<const MeshId> meshes,
                               Progress& progress);

/// Why a mesh does not line up with the body, as words that end a sentence; nothing if it does.
std::optional<std::string> whyOutOfLine(const BodyFitter& body, float bodySize, const Rig& rig, MeshId mesh,
                                        Progress& progress);

}  // namespace sinew
