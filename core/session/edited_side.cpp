#include "core/session/edited_side.h"

namespace sinew {

int sideLastEdited(const History& history, const std::function<bool(const std::string&)>& isPassedOver) {
    for (size_t entry = history.position(); entry-- > 0;) {
        if (isPassedOver(history.label(entry))) continue;
        const auto& [before, after] = std::tie(history.before(entry), history.after(entry));
        float lead = 0;
        float total = 0;
        for (const VertexId vertex : after.weights.differingFrom(before.weights)) {
            const float change = largestDifference(before.weights[vertex], after.weights[vertex]);
            lead += change * float(after.assembly->mirror().sideOf(vertex, *after.topology));
            total += change;
        }
        if (std::abs(lead) > 0.5f * total) return lead > 0 ? 1 : -1;
    }
    return 0;
}

}  // namespace sinew
