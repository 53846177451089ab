#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace sinew {

struct BrushType;

enum class Reach : uint8_t {
    Surface,    ///< Along the surface from where the brush touches it.
    Volume,     ///< Everything inside a ball.
    Projected,  ///< Everything under the circle, front and back.
};
inline constexpr std::array<std::string_view, 3> kReachNames{"surface", "volume", "projected"};

enum class Falloff : uint8_t { Smooth, Linear, Sharp, Round, Constant };
inline constexpr std::array<std::string_view, 5> kFalloffNames{"smooth", "linear", "sharp", "round", "constant"};

enum class Symmetry : uint8_t { Off, Own, X, Y, Z };  ///< After Off, as MirrorAxis.
inline constexpr std::array<std::string_view, 5> kSymmetryNames{"off", "on", "x", "y", "z"};

/// From 1 at `distance` 0 to nothing at 1.
inline float falloffAt(Falloff falloff, float distance) {
    if (!(distance < 1)) return 0;
    const float nearness = distance > 0 ? 1 - distance : 1;
    switch (falloff) {
        case Falloff::Smooth: return nearness * nearness * (3 - 2 * nearness);
        case Falloff::Linear: return nearness;
        case Falloff::Sharp: return nearness * nearness;
        case Falloff::Round: return std::sqrt(nearness * (2 - nearness));
        case Falloff::Constant: break;
    }
    return 1;
}

/// Throws Error, with the nearest name, if there is none.
const BrushType& brushNamed(std::string_view name);

struct Brush {
    const BrushType* type = &brushNamed("draw");
    float weight = 1;      ///< What Draw paints, and what Add and Subtract change by.
    float factor = 1.25f;  ///< What Scale multiplies by.
    float strength = 1;
    Reach reach = Reach::Surface;
    Falloff falloff = Falloff::Smooth;
    Symmetry symmetry = Symmetry::Off;
    bool accumulate = false;
    bool newBones = true;  ///< Whether Smooth may give a vertex bones that it does not have.

    /// Whether each dab works on what the one before left, and not on the weights at the press.
    bool piles() const;

    /// What Ctrl and the pen's eraser paint with.
    Brush inverted() const;
};

}  // namespace sinew
