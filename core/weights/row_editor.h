#pragma once

#include "core/weights/write_rule.h"

namespace sinew {

/// A bone with less than this neither takes a fall nor pushes another bone out.
inline constexpr float kNotableWeight = 0.01f;
/// Differences this small, relative to a vertex's sum, are rounding.
inline constexpr float kRoundingNoise = 5e-7f;
/// A sum this close to 1 is taken for 1.
inline constexpr float kNoticeableLack = 1e-5f;

/// Far below anything that a file can hold, and safely above the denormal numbers.
inline constexpr float kFaintestWeight = 1e-20f;

/// A row's deforming weights, by role.
struct RowSums {
    float painted = 0;
    float free = 0;
    float locked = 0;
    float largestPainted = 0;
    float largestFree = 0;
    uint32_t count = 0;
    uint32_t freeCount = 0;

    float total() const { return painted + free + locked; }
};

inline RowSums sumsOf(RowView row, std::span<const WriteRule::Role> roles) {
    RowSums sums;
    for (const auto& [bone, weight] : row) {
        const WriteRule::Role role = roles[bone];
        if (role == WriteRule::Role::Inert || !(weight > 0)) continue;
        ++sums.count;
        if (role == WriteRule::Role::Free) {
            sums.free += weight;
            sums.largestFree = std::max(sums.largestFree, weight);
            ++sums.freeCount;
        } else if (role == WriteRule::Role::Painted) {
            sums.painted += weight;
            sums.largestPainted = std::max(sums.largestPainted, weight);
        } else {
            sums.locked += weight;
        }
    }
    return sums;
}

/// The arithmetic of the write rule, on one row. For WriteRule's use alone.
class RowEditor {
public:
    using Role = WriteRule::Role;

    /// `firstPainted` is the bone that gets weight when the painted ones have none.
    RowEditor(Row& row, std::span<const Role> roles, BoneId firstPainted)
        : row_(row), roles_(roles), firstPainted_(firstPainted) {}

    RowSums sums() const { return sumsOf(row_, roles_); }
    /// Brings the deforming sum to 1, and `sums` up to date.
    void normalize(RowSums& sums);
    void scale(Role role, float factor);
    /// Takes the painted sum from `now` to `wanted`, keeping ratios.
    void setPainted(float now, float wanted);
    /// Both return what did not fit under 1. spread() gives to the free bones, in proportion.
    float add(BoneId bone, float amount);
    float spread(float amount);
    /// Puts `weights`, scaled to sum to `room`, in place of the free bones, and scales the locked ones.
    void replaceFree(const Row& weights, float room, float lockedScale);

    /// Keeps the free bones' sum, and returns how many bones then deform.
    uint32_t dropWeakest(const RowSums& sums, float below, uint32_t most);

    struct Eviction {
        bool allowed;
        bool keepsSum;
        bool paintedMayTake;
    };
    /// Removes the weakest free bones until `most` deform. False if more remain than that and `countBefore`.
    bool limit(uint32_t most, uint32_t countBefore, Eviction eviction);

    /// Makes it a proper row again: no zeros, nothing above 1.
    void finish();

private:
    Influence& weakestFree();

    Row& row_;
    std::span<const Role> roles_;
    BoneId firstPainted_;
};

// These run for every vertex of every edit.

inline void RowEditor::normalize(RowSums& sums) {
    const float total = sums.total();
    if (total == 0 || std::abs(total - 1) <= kRoundingNoise) return;
    for (auto& [bone, weight] : row_) {
        if (roles_[bone] != Role::Inert) weight /= total;
    }
    sums = this->sums();
}

inline void RowEditor::scale(Role role, float factor) {
    for (auto& [bone, weight] : row_) {
        if (roles_[bone] == role) weight *= factor;
    }
}

inline void RowEditor::setPainted(float now, float wanted) {
    if (now == 0) {
        if (wanted > 0) weightOf(row_, firstPainted_) = wanted;
        return;
    }
    // Dividing first gives a lone painted bone exactly `wanted`.
    for (auto& [bone, weight] : row_) {
        if (roles_[bone] == Role::Painted) weight = weight / now * wanted;
    }
}

inline void RowEditor::finish() {
    size_t kept = 0;
    for (const auto [bone, weight] : row_) {
        if (weight > 0) row_[kept++] = {bone, std::clamp(weight, kFaintestWeight, 1.0f)};
    }
    row_.resize(kept);
}

}  // namespace sinew
