#pragma once

#include "core/solve/fit/pose_set.h"

namespace sinew {

/// How much the surface is distorted at a point, as the root mean square over its edges and over some poses.
struct Distortion {
    float stretch = 0;  ///< The change of an edge's length, as a part of that length.
    float crease = 0;   ///< The change of the angle by which the surface bends along an edge, in radians.

    float energy() const { return stretch * stretch + crease * crease; }
};

/// For each of `points`, with the weights of `skin`.
std::vector<Distortion> distortionAt(const SkinView& skin, std::span<const VertexId> points,
                                     std::span<const TestPose> poses);
/// Their root mean square, by area.
Distortion overall(const SkinView& skin, std::span<const VertexId> points, std::span<const Distortion> distortions);

}  // namespace sinew
