#include "core/paint/brushes/catalogue.h"

namespace sinew {

BrushType averageBrush() {
    return {
        .name = "average",
        .label = "Average",
        .help = "Even out the bone's weight under the brush",
        .strength = 0.3f,
        .piles = true,
        .editFor =
            [](const DabContext& dab) {
                return dab.changing(
                    [mean = dab.meanValue()](VertexId, float amount) { return Change::towards(mean, amount); });
            },
    };
}

}  // namespace sinew
