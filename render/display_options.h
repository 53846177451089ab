#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <vector>

#include "core/rig/ids.h"

namespace sinew {

/// What colours the surface. surface.frag has the same numbers.
enum class Shading : uint8_t { Weights, AllBones, InfluenceCount, Difference, Material, Coverage, Distortion };
enum class Ramp : uint8_t { Classic, ColourBlindSafe };

/// How the surface is drawn.
struct DisplayOptions {
    Shading shading = Shading::Weights;
    Ramp ramp = Ramp::Classic;
    std::vector<BoneId> bones;   ///< Weights shading shows their sum.
    MaskId mask = kNone;         ///< Or this, if there is one.
    bool storedWeights = false;  ///< Instead of shares.
    bool wireframe = false;
    bool contours = false;  ///< A line at each tenth of the weight.
    bool vertices = false;  ///< Selected ones are drawn in any case.
    bool grid = true;
    bool smoothEdges = false;

    bool operator==(const DisplayOptions&) const = default;
};

// The viewport and its legend share these. All are sRGB.
inline constexpr glm::vec3 kBackgroundColour{0.165f, 0.173f, 0.192f};
inline constexpr glm::vec3 kZeroColour{0.43f, 0.44f, 0.47f};
inline constexpr glm::vec3 kOneColour{1.0f, 0.97f, 0.95f};
inline constexpr glm::vec3 kFaultColour{1.0f, 0.15f, 0.85f};
inline constexpr glm::vec3 kSelectionColour{1.0f, 0.66f, 0.16f};

/// Evenly spaced from just above 0 to just below 1.
using RampStops = std::array<glm::vec3, 5>;
const RampStops& stopsOf(Ramp ramp);
glm::vec3 rampColour(Ramp ramp, float value);

/// 0..1. Bones that follow each other get hues that are far apart.
float boneHue(BoneId bone);
glm::vec3 boneColour(BoneId bone);

}  // namespace sinew
