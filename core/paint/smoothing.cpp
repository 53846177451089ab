#include "core/paint/smoothing.h"

namespace sinew {

void neighbourMean(const Weights& weights, const WriteRule& rule, VertexId point, Row& mean) {
    const Rules& rules = rule.rules();

    float count = 0;
    for (const VertexId neighbour : rule.topology().neighbours[point]) {
        const RowView row = weights[neighbour];
        const float sum = rules.deformingSum(row);
        if (sum == 0) continue;
        const float factor = rules.autoNormalize ? 1 / sum : 1;
        if (count == 0) {
            mean.resize(row.size());
            for (size_t i = 0; i < row.size(); ++i) mean[i] = {row[i].bone, row[i].weight * factor};
        } else {
            addScaled(mean, row, factor);
        }
        ++count;
    }
    if (count == 0) mean.clear();
    for (Influence& influence : mean) influence.weight /= count;
}

BlockReason smoothRow(const Weights& before, const WriteRule& rule, const WeightedPoint& reached, Row& row,
                      bool newBones, VertexId partner) {
    thread_local Row mean;
    neighbourMean(before, rule, reached.point, mean);
    if (partner != kNone) {
        for (Influence& influence : mean) influence.weight /= 2;
        addScaled(mean, rule.rules().sharesOf(before[partner]), 0.5f);
    }
    if (!newBones) std::erase_if(mean, [&](const Influence& influence) { return weightIn(row, influence.bone) == 0; });
    const BlockReason blocked = rule.replace(reached.point, row, mean, reached.amount);
    // Beside a locked region there is simply nothing to blend with.
    return blocked == BlockReason::NothingProposed ? BlockReason::None : blocked;
}

BlockReason smoothPainted(const Weights& before, const WriteRule& rule, const WeightedPoint& reached, Row& row,
                          const WriteRule::Painted& target, VertexId partner) {
    const auto neighbours = rule.topology().neighbours[reached.point];
    if (neighbours.empty()) return BlockReason::None;
    float sum = 0;
    for (const VertexId neighbour : neighbours) sum += rule.valueOf(neighbour, before[neighbour], target);
    float mean = sum / float(neighbours.size());
    if (partner != kNone) mean = (mean + rule.valueOf(partner, before[partner], target)) / 2;
    return rule.paint(reached.point, row, target, Change::towards(mean, reached.amount));
}

}  // namespace sinew
