#pragma once

#include "core/weights/weights.h"

namespace sinew {

/// The influence limit that a file starts with, unless it uses more.
inline constexpr uint32_t kUsualInfluenceLimit = 4;
inline constexpr uint32_t kMaxInfluences = 256;

/// How near 1 a sum must be. Eight-bit weights, and exporters that print three decimals, come no closer.
inline constexpr float kSumTolerance = 0.002f;

struct BoneSwitches {
    bool locked = false;
    bool deforms = true;
    BoneId opposite = kNone;  ///< Across the mirror, where the rigger has said so.

    bool operator==(const BoneSwitches&) const = default;
};

/// The settings that every edit obeys.
struct Rules {
    std::vector<BoneSwitches> bones;
    bool autoNormalize = true;
    BoneId sink = kNone;
    uint32_t influenceLimit = kUsualInfluenceLimit;
    MaskId mask = kNone;  ///< Its value scales every brush and operation.

    bool operator==(const Rules&) const = default;

    float deformingSum(RowView row) const {
        float sum = 0;
        for (const auto& [bone, weight] : row) sum += bones[bone].deforms ? weight : 0;
        return sum;
    }
    uint32_t deformingCount(RowView row) const {
        uint32_t count = 0;
        for (const Influence& influence : row) count += bones[influence.bone].deforms ? 1 : 0;
        return count;
    }
    /// What moves the vertex: its deforming weights, divided by their sum.
    void sharesOf(RowView row, Row& shares) const {
        const float sum = deformingSum(row);
        shares.resize(row.size());
        size_t count = 0;
        for (const auto& [bone, weight] : row) {
            if (bones[bone].deforms) shares[count++] = {bone, weight / sum};
        }
        shares.resize(count);
    }
    Row sharesOf(RowView row) const {
        Row shares;
        sharesOf(row, shares);
        return shares;
    }
};

}  // namespace sinew
