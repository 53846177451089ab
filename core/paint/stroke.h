#pragma once

#include "core/paint/footprint.h"
#include "core/solve/fit/deform_fixer.h"

namespace sinew {

/// Paints into a state from press to release.
///
/// Draw, Add, Subtract and Scale blend from the weights at the press, and each point keeps the strongest
/// amount that it has met, unless the brush accumulates. The other brushes read the weights as they now
/// are, so that scrubbing smooths or smears further.
class Stroke {
public:
    /// `state` and `posed` must outlive it, and `posed` must not be updated meanwhile. Several `bones`
    /// are painted as one. Throws Error, with the reason, if they cannot be painted.
    Stroke(State& state, const PosedSurface* posed, const Brush& brush, std::vector<BoneId> bones);

    /// These two need `posed`.
    void dab(const Dab& dab);
    void gradient(const Gradient& gradient);
    /// Covers all that is selected, or else all that is shown.
    void flood();

    /// The whole stroke so far.
    EditStats stats() const;
    /// Why the Fix Deforms brush could not help, where it last was.
    std::vector<std::string> obstacles() const;

private:
    enum Side : uint8_t { Own, Opposite };
    struct Visit {
        std::array<float, 2> amounts{};  // By side.
        BlockReason blocked = BlockReason::None;
        bool reached = false;
        bool pending = false;
    };
    using VisitPage = std::array<Visit, kPageSize>;
    /// What one side of a dab has in common.
    struct Pull {
        float mean = 0;
        glm::vec3 travel{0};  // In the bind pose.
    };

    void apply(std::vector<WeightedPoint> footprint, glm::vec3 travel, bool withMirror);
    void gather(std::span<const WeightedPoint> footprint, Side side, std::vector<WeightedPoint>& pending);
    BlockReason paint(VertexId point, Row& row, const Weights& before) const;
    BlockReason paintSide(VertexId point, Row& row, const Weights& before, Side side, float amount) const;
    float valueUpstream(VertexId point, const Weights& before, Side side) const;
    float meanValue(std::span<const WeightedPoint> footprint, Side side) const;
    Visit& visit(VertexId point) const { return (*visits_[point / kPageSize])[point % kPageSize]; }

    State& state_;
    Brush brush_;
    std::vector<BoneId> bones_;
    WriteRule rule_;
    Weights start_;
    std::optional<Footprints> footprints_;
    std::optional<DeformFixer> fixer_;
    FixResult lastFix_;
    const Mirror* mirror_ = nullptr;
    /// By side. Empty when all bones are smoothed together.
    std::vector<WriteRule::Target> targets_;
    bool sidesDiffer_ = false;
    std::array<Pull, 2> pulls_;
    std::optional<glm::vec3> lastBindPosition_;
    std::vector<std::unique_ptr<VisitPage>> visits_;
};

}  // namespace sinew
