#include "core/paint/brushes/catalogue.h"

namespace sinew {

BrushType eraseBrush() {
    return {
        .name = "erase",
        .label = "Erase",
        .help = "Let the layers below show through the active one",
        .allBones = true,
        .writerFor = [](EditTarget& target) -> DabWriter {
            target.erase({});  // To refuse at the press.
            return [&target](std::span<const WeightedPoint> points) {
                target.erase(points);
                return std::vector<std::string>();
            };
        },
    };
}

}  // namespace sinew
