#pragma once

#include "core/solve/predict/prediction.h"
#include "core/solve/predict/twins.h"
#include "core/weights/rewrite.h"

namespace sinew {

struct Spike {
    WeightedPoint at;
    Row predicted;
    float zScore = 0;  ///< How far out of line it is, in multiples of the sigma.
};

/// Finds the points whose shares are out of line with their surroundings by far more than those are
/// irregular themselves. A sharp edge that an artist painted along a loop is not a spike; one vertex off it is.
class SpikeFinder {
public:
    /// What `skin` refers to must outlive it. It keeps its scratch space, so that a search costs what it covers.
    /// `twinLeeway` is as for consultTwin(): with any, both of two twins that differ may be reported.
    explicit SpikeFinder(const SkinView& skin, float twinLeeway = 0)
        : skin_(skin),
          twins_(skin),
          twinLeeway_(twinLeeway),
          suspected_(skin.weights.size()),
          roughness_(skin.weights.size()) {}

    /// In the order of `among`. Those that `matters` turns down count as sound.
    std::vector<Spike> find(std::span<const WeightedPoint> among,
                            const std::function<bool(const Spike&)>& matters = {});
    const Twins& twins() const { return twins_; }

private:
    void suspectRoughest(const Weights& field, std::span<const WeightedPoint> candidates, std::vector<Spike>& suspects);
    void judge(std::vector<Spike>& suspects, const Weights& fallback) const;

    SkinView skin_;
    Twins twins_;
    float twinLeeway_;
    std::vector<uint8_t> suspected_;
    std::vector<float> roughness_;
};

/// Stores a row for a point in a working copy that only points are read from.
inline void pencilIn(Weights& field, VertexId point, RowView shares) {
    if (!shares.empty()) field.set(point, shares);
}

}  // namespace sinew
