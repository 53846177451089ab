#include "core/paint/brushes/catalogue.h"

namespace sinew {

BrushType addBrush() {
    return {
        .name = "add",
        .label = "Add",
        .help = "Add to the bone's weight",
        .strength = 0.2f,
        .usesWeight = true,
        .invert = [](Brush& brush) { brush.type = &brushNamed("subtract"); },
        .editFor =
            [](const DabContext& dab) {
                return dab.changing(
                    [weight = dab.brush.weight](VertexId, float amount) { return Change::by(weight * amount); });
            },
    };
}

}  // namespace sinew
