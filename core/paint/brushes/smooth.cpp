#include "core/paint/brushes/catalogue.h"
#include "core/paint/smoothing.h"

namespace sinew {
namespace {

/// A full step onto the neighbours' mean would swap a zigzag instead of flattening it.
constexpr float kLargestSmoothingStep = 0.75f;

RowEdit smoothOneEdge(const DabContext& dab) {
    return [dab](const WeightedPoint& at, Row& row) {
        const WeightedPoint step{at.point, at.amount * kLargestSmoothingStep};
        return dab.painted == nullptr ? smoothRow(dab.before, dab.target.rule(), step, row, dab.brush.newBones)
                                      : smoothPainted(dab.before, dab.target.rule(), step, row, *dab.painted);
    };
}

}  // namespace

BrushType smoothBrush() {
    return {
        .name = "smooth",
        .label = "Smooth",
        .help = "Blend all unlocked bones with their surroundings",
        .strength = 0.5f,
        .piles = true,
        .allBones = true,
        .usesNewBones = true,
        .invert = [](Brush& brush) { brush.type = &brushNamed("sharpen"); },
        .editFor = smoothOneEdge,
    };
}

}  // namespace sinew
