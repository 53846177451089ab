#pragma once

#include "core/paint/brush_type.h"
#include "core/paint/footprint.h"

namespace sinew {

/// Paints into a state from press to release.
///
/// A brush that does not pile blends from the weights at the press, and each point keeps the strongest amount
/// that it has met. The others read the weights as they now are, so that scrubbing smooths or smears further.
class Stroke {
public:
    /// `state` and `posed` must outlive it, and `posed` must not be updated meanwhile. Several `channels`
    /// are painted as one. Throws Error, with the reason, if they cannot be painted.
    Stroke(State& state, const PosedSurface* posed, const Brush& brush, const Channels& channels);

    /// These two need `posed`.
    void dab(const Dab& dab);
    void gradient(const Gradient& gradient);
    /// Covers all that is selected, or else all that is shown.
    void flood();

    /// The whole stroke so far.
    EditStats stats() const;
    /// Why the brush could not help, where it last was.
    const std::vector<std::string>& obstacles() const { return obstacles_; }
    /// What the rigger should know, however well it went.
    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    enum Side : uint8_t { Own, Opposite };

    struct Visit {
        std::array<float, 2> amounts{};  // By side.
        BlockReason blocked = BlockReason::None;
        bool reached = false;
        bool pending = false;
    };
    using VisitPage = std::array<Visit, kPageSize>;
    using SideEdits = std::array<RowEdit, 2>;

    void apply(std::span<const WeightedPoint> footprint, float radius, glm::vec3 travel);
    void gather(std::span<const WeightedPoint> footprint, Side side, std::vector<WeightedPoint>& pending);
    BlockReason paint(VertexId point, Row& row, const SideEdits& edits) const;
    Visit& visit(VertexId point) const { return (*visits_[point / kPageSize])[point % kPageSize]; }

    Brush brush_;
    EditTarget target_;
    std::optional<Footprints> footprints_;
    const Mirror* mirror_ = nullptr;
    /// By side. Empty for a brush that works on all bones together.
    std::vector<WriteRule::Painted> painted_;
    bool sidesDiffer_ = false;
    DabWriter writer_;
    std::vector<std::string> obstacles_;
    std::vector<std::string> warnings_;
    std::optional<glm::vec3> lastBindPosition_;
    std::vector<std::unique_ptr<VisitPage>> visits_;
};

}  // namespace sinew
