#include "core/paint/brushes/catalogue.h"

namespace sinew {

BrushType scaleBrush() {
    return {
        .name = "scale",
        .label = "Scale",
        .help = "Multiply the bone's weight; where it has none, it gets none",
        .strength = 0.5f,
        .usesFactor = true,
        .invert = [](Brush& brush) { brush.factor = brush.factor > 0.25f ? 1 / brush.factor : 4; },
        .editFor =
            [](const DabContext& dab) {
                return dab.changing([factor = dab.brush.factor](VertexId, float amount) {
                    return Change{.scale = glm::mix(1.0f, factor, amount)};
                });
            },
    };
}

}  // namespace sinew
