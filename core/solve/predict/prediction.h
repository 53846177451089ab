#pragma once

#include <optional>

#include "core/solve/predict/twins.h"
#include "core/weights/skin_view.h"

namespace sinew {

/// The shares that a point would have if it were in line with the surface around it.
struct Prediction {
    Row shares;
    /// How far off that guess may well be, as a distance between rows. It is small where the
    /// surroundings are regular, and large where an artist has been busy.
    float sigma = 0;
};

/// Predicts a point's shares from those of the two rings around it, by kriging on the bind surface. That
/// follows slopes and curves in the weights on any spacing of vertices, which their mean does not. Two
/// guesses are blended by their sigma: one alike in all directions, and one that looks along the lines of
/// equal weight, as edge loops run, and favours the points that have the same bones.
///
/// Points with a nonzero flag in `distrusted` are not read. Nothing is returned if too few others remain.
std::optional<Prediction> predictShares(const SkinView& skin, const Weights& weights, VertexId point,
                                        std::span<const uint8_t> distrusted);

/// A better guess, where the point's twin differs from it and is the more in line of the two. `leeway` is how many
/// sigmas further out of line the twin may be.
void consultTwin(const SkinView& skin, const Twins::Twin& twin, VertexId point, float leeway, Prediction& predicted);

/// For sides that are only alike: the two guesses, each counting by how sure it is.
void blendWithTwin(const Twins::Twin& twin, Prediction& predicted);

/// The root of the summed squares of the differences.
float distanceBetween(RowView a, RowView b);

/// The largest difference between a point's shares and the mean of its neighbours'. Cheap, and never small
/// for a point that is far out of line.
float roughnessAt(const SkinView& skin, const Weights& weights, VertexId point);

}  // namespace sinew
