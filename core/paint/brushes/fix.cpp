#include "core/paint/brushes/catalogue.h"
#include "core/solve/fit/deform_fixer.h"

namespace sinew {

BrushType fixBrush() {
    return {
        .name = "fix",
        .label = "Fix Deforms Brush",
        .help = "Brush bumps back into the modelled shape",
        .piles = true,
        .allBones = true,
        .writerFor = [](EditTarget& target) -> DabWriter {
            return [fixer = std::make_shared<DeformFixer>(target, testPoses(target.state(), 4, true))](
                       std::span<const WeightedPoint> points) { return fixer->keepShape(points, {}).explanations(); };
        },
    };
}

}  // namespace sinew
