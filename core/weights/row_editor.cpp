#include "core/weights/row_editor.h"

namespace sinew {

float RowEditor::add(BoneId bone, float amount) {
    float& weight = weightOf(row_, bone);
    const float left = std::max(0.0f, weight + amount - 1);
    weight = std::min(weight + amount, 1.0f);
    return left;
}

float RowEditor::spread(float amount) {
    // Each pass that leaves something over has filled a bone, so this ends.
    while (amount > 0) {
        float open = 0;
        for (const auto& [bone, weight] : row_) open += roles_[bone] == Role::Free && weight < 1 ? weight : 0;
        if (open == 0) break;
        float over = 0;
        for (auto& [bone, weight] : row_) {
            if (roles_[bone] != Role::Free || weight >= 1) continue;
            const float raised = weight + weight / open * amount;
            over += std::max(0.0f, raised - 1);
            weight = std::min(raised, 1.0f);
        }
        amount = over;
    }
    return amount;
}

void RowEditor::replaceFree(const Row& weights, float room, float lockedScale) {
    std::erase_if(row_, [&](const Influence& influence) { return roles_[influence.bone] == Role::Free; });
    const bool interleaves = !row_.empty();
    if (interleaves) scale(Role::Locked, lockedScale);
    const float sum = sumOf(weights);
    float largest = 0;
    for (const auto& [bone, weight] : weights) {
        row_.push_back({bone, weight / sum * room});
        largest = std::max(largest, row_.back().weight);
    }
    if (interleaves) std::ranges::sort(row_, {}, &Influence::bone);
    if (largest > 1 + kRoundingNoise) {
        // Only an unnormalized vertex gets here. Shrinking all of it keeps every share.
        scale(Role::Free, 1 / largest);
        scale(Role::Locked, 1 / largest);
    }
    finish();
}

uint32_t RowEditor::dropWeakest(const RowSums& sums, float below, uint32_t most) {
    uint32_t dropped = 0;
    for (; dropped + 1 < sums.freeCount; ++dropped) {
        Influence& weakest = weakestFree();
        if (weakest.weight >= below && sums.count - dropped <= most) break;
        row_.erase(row_.begin() + (&weakest - row_.data()));
    }
    if (dropped > 0) scale(Role::Free, sums.free / this->sums().free);
    // Only an unnormalized vertex can pass 1. Shrinking all of it keeps every share.
    if (const float largest = dropped > 0 && sums.free > 1 ? this->sums().largestFree : 0; largest > 1) {
        scale(Role::Free, 1 / largest);
        scale(Role::Locked, 1 / largest);
    }
    return sums.count - dropped;
}

Influence& RowEditor::weakestFree() {
    return *std::ranges::min_element(row_.rbegin(), row_.rend(), {}, [&](const Influence& influence) {
        return roles_[influence.bone] == Role::Free ? influence.weight : kInfinity;
    });
}

bool RowEditor::limit(uint32_t most, uint32_t countBefore, Eviction eviction) {
    RowSums now = sums();
    while (now.count > most && eviction.allowed && now.freeCount > 0) {
        const bool lastFree = now.freeCount == 1;
        if (lastFree && eviction.keepsSum && !(eviction.paintedMayTake && now.painted > 0)) break;
        const Influence& weakest = weakestFree();
        const float freed = weakest.weight;
        row_.erase(row_.begin() + (&weakest - row_.data()));
        const float left = eviction.keepsSum ? spread(freed) : 0;
        if (left > kRoundingNoise * now.total()) {
            if (now.painted == 0 || now.largestPainted * (1 + left / now.painted) > 1 + kRoundingNoise) return false;
            setPainted(now.painted, now.painted + left);
        }
        now = sums();
    }
    finish();
    return now.count <= std::max(most, countBefore);
}

}  // namespace sinew
