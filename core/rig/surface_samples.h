#pragma once

#include "core/rig/rig.h"

namespace sinew {

struct SurfaceSample {
    glm::vec3 position;  ///< In the bind pose.
    glm::vec3 normal;
    uint32_t triangle;
};

/// About `count` places, spread evenly by area over the meshes, and the same each time. They stand for a surface
/// whatever its vertices: four on a floor, or thousands on a face.
std::vector<SurfaceSample> sampleSurface(const Rig& rig, std::span<const MeshId> meshes, size_t count);

std::vector<glm::vec3> positionsOf(std::span<const SurfaceSample> samples);

}  // namespace sinew
