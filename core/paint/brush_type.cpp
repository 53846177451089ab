#include "core/paint/brush_type.h"

#include "core/base/text.h"
#include "core/paint/brushes/catalogue.h"

namespace sinew {

const std::vector<BrushType>& allBrushes() {
    static const std::vector<BrushType> kTable{drawBrush(),   addBrush(),     subtractBrush(), scaleBrush(),
                                               smoothBrush(), sharpenBrush(), smearBrush(),    averageBrush(),
                                               eraseBrush(),  fixBrush(),     optimizeBrush()};
    return kTable;
}

const BrushType& brushNamed(std::string_view name) {
    return allBrushes()[indexOfName(namesOf(allBrushes()), name, "brush")];
}

bool Brush::piles() const { return accumulate || type->piles; }

Brush Brush::inverted() const {
    Brush opposite = *this;
    if (type->invert) type->invert(opposite);
    return opposite;
}

float DabContext::meanValue() const {
    double sum = 0;
    double total = 0;
    for (const auto& [point, covered] : footprint) {
        const float amount = covered * target.reachOf(point);
        sum += amount * target.rule().valueOf(point, target.weights()[point], *painted);
        total += amount;
    }
    return total > 0 ? float(sum / total) : 0;
}

}  // namespace sinew
