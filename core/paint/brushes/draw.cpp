#include "core/paint/brushes/catalogue.h"

namespace sinew {

BrushType drawBrush() {
    return {
        .name = "draw",
        .label = "Draw",
        .help = "Paint toward the brush's weight",
        .usesWeight = true,
        .invert = [](Brush& brush) { brush.weight = brush.weight > 0 ? 0 : 1; },
        .editFor =
            [](const DabContext& dab) {
                return dab.changing(
                    [weight = dab.brush.weight](VertexId, float amount) { return Change::towards(weight, amount); });
            },
    };
}

}  // namespace sinew
