#pragma once

#include "core/solve/fit/pose_fit.h"
#include "core/solve/predict/spikes.h"
#include "core/state/edit_target.h"

namespace sinew {

struct FixOptions {
    float distance = 0;     ///< Metres from the target at which a vertex stops.
    float strength = 1;     ///< The fraction of the way that it goes.
    float sensitivity = 1;  ///< The most that any share may change.
};

struct FixResult {
    EditStats stats;
    /// Mean distances from the target, in metres, over the vertices that had one.
    float errorBefore = 0;
    float errorAfter = 0;
    // Vertices that no weight could help.
    size_t loneBone = 0;
    size_t locked = 0;
    size_t unposed = 0;
    size_t onBorder = 0;

    std::vector<std::string> explanations() const;
};

/// Moves vertices back into line by changing only the weights that they already have.
class DeformFixer {
public:
    /// `target` must outlive it. Flatten and Nudge use the first of `poses`.
    DeformFixer(EditTarget& target, std::vector<TestPose> poses);

    /// Toward where the modelled shape would put each point among its neighbours, in all the poses.
    FixResult keepShape(std::span<const WeightedPoint> points, const FixOptions& options);
    /// The same for just those of `points` that are spikes, and further than the distance from their place.
    FixResult keepShapeOfSpikes(std::span<const WeightedPoint> points, const FixOptions& options);
    /// Toward the plane through the centre of each point's neighbours, as far as the weights have left it.
    FixResult flatten(std::span<const WeightedPoint> points, const FixOptions& options);
    /// Along with a drag of the surface, as far as the weights allow. Each call starts from the original weights.
    FixResult nudge(std::span<const WeightedPoint> points, glm::vec3 offset);

    /// The spikes among `points` that show in some pose.
    std::vector<Spike> visibleSpikes(std::span<const WeightedPoint> points, float leastMetres);

private:
    struct Solved {
        Row shares;
        float before = 0;
        float after = 0;
        bool onBorder = false;
    };

    std::vector<Spike> targetsOf(std::span<const WeightedPoint> points);
    void reconcileTwins(std::span<Spike> targets, std::span<const VertexId> twins, const Weights& field) const;
    FixResult moveToward(std::span<const Spike> targets, const FixOptions& options);
    Solved flattenOne(const Weights& weights, const Spike& target, RowView shares, const FixOptions& options) const;
    bool isPosed(VertexId point, RowView shares) const;
    template <typename Solve>
    FixResult apply(std::span<const WeightedPoint> points, Solve solve, bool fromOriginal = false);

    EditTarget& target_;
    SkinView skin_;
    const WriteRule& rule_;
    PoseFit fit_;
    SpikeFinder finder_;
    std::vector<uint8_t> chosen_;
};

}  // namespace sinew
