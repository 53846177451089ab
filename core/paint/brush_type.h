#pragma once

#include "core/paint/brush.h"
#include "core/state/edit_target.h"

namespace sinew {

/// What a brush may read for one dab. With symmetry, the mirrored dab has its own.
struct DabContext {
    const Brush& brush;
    const EditTarget& target;
    /// The rows that this dab starts from. Read neighbours here, as other threads are writing the target.
    const Weights& before;
    /// Null for a brush that works on all bones together.
    const WriteRule::Painted* painted;
    /// The points that it covers, with the falloff and the pressure.
    std::span<const WeightedPoint> footprint;
    /// Metres; 0 for a flood or a gradient.
    float radius;
    /// From the last dab to this one, in the bind pose.
    glm::vec3 travel;

    /// The painted weight at a point, before this dab.
    float valueAt(VertexId point) const { return target.rule().valueOf(point, before[point], *painted); }
    /// Its mean over the footprint.
    float meanValue() const;

    /// An edit that asks `change(point, amount)` of the painted weight.
    template <typename ChangeAt>
    RowEdit changing(ChangeAt change) const {
        return
            [&rule = target.rule(), &group = *painted, change = std::move(change)](const WeightedPoint& at, Row& row) {
                return rule.paint(at.point, row, group, change(at.point, at.amount));
            };
    }
};

/// Writes one dab's points to the target, and returns why it could not help, if it could not.
using DabWriter = std::function<std::vector<std::string>(std::span<const WeightedPoint>)>;

/// Everything about one brush, said once. Each is in a file of its own under brushes/.
struct BrushType {
    std::string name;  ///< In steps and settings.
    std::string label;
    std::string help;
    float strength = 1;  ///< What the window starts with.

    /// Whether each dab works on what the one before left, and not on the weights at the press.
    bool piles = false;
    /// Whether it works on all bones together, unless a mask or a bone that does not deform is chosen.
    bool allBones = false;
    bool needsDrag = false;
    // Which of the settings it reads.
    bool usesWeight = false;
    bool usesFactor = false;
    bool usesNewBones = false;

    /// Turns the settings into those that Ctrl paints with.
    std::function<void(Brush&)> invert;

    /// A brush has one of these two. The first makes the edit for one dab; a point's amount there includes the
    /// strength, the selection and the mask. The second is for a brush that solves for a dab's points together.
    std::function<RowEdit(const DabContext&)> editFor;
    std::function<DabWriter(EditTarget&)> writerFor;
};

/// In the order of the toolbar.
const std::vector<BrushType>& allBrushes();

}  // namespace sinew
