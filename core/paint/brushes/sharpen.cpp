#include "core/paint/brushes/catalogue.h"

namespace sinew {
namespace {

constexpr float kSharpeningPerDab = 0.2f;

}  // namespace

BrushType sharpenBrush() {
    return {
        .name = "sharpen",
        .label = "Sharpen",
        .help = "Raise the contrast of the bone's weight",
        .strength = 0.5f,
        .piles = true,
        .invert = [](Brush& brush) { brush.type = &brushNamed("smooth"); },
        .editFor =
            [](const DabContext& dab) {
                return dab.changing([mean = dab.meanValue()](VertexId, float amount) {
                    return Change::towards(mean, -amount * kSharpeningPerDab);
                });
            },
    };
}

}  // namespace sinew
