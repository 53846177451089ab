#include "core/paint/brushes/catalogue.h"

namespace sinew {

BrushType subtractBrush() {
    return {
        .name = "subtract",
        .label = "Subtract",
        .help = "Take from the bone's weight",
        .strength = 0.2f,
        .usesWeight = true,
        .invert = [](Brush& brush) { brush.type = &brushNamed("add"); },
        .editFor =
            [](const DabContext& dab) {
                return dab.changing(
                    [weight = dab.brush.weight](VertexId, float amount) { return Change::by(-weight * amount); });
            },
    };
}

}  // namespace sinew
