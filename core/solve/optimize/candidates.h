#pragma once

#include "core/solve/optimize/training.h"
#include "core/weights/write_rule.h"

namespace sinew {

/// The bones among which a point's weight may move, and where it is now.
struct Candidates {
    static constexpr size_t kMax = 8;
    using Numbers = std::array<float, kMax>;

    uint32_t count = 0;
    std::array<BoneId, kMax> bones{};
    Numbers shares{};
    Numbers start{};
    /// Shares that stay as they are: of locked bones, and of those of the face.
    Row held;

    float shareOf(BoneId bone) const {
        float share = 0;
        for (uint32_t k = 0; k < kMax; ++k) share += bones[k] == bone ? shares[k] : 0;
        return share;
    }
    Row row() const;

    /// Lowers `gradient` . w + w . `hessian` w / 2, where w is the change of the shares, plus `friction` for each unit
    /// by which a share is off its start. Their sum stays. Returns the change.
    Numbers descend(Numbers gradient, const std::array<Numbers, kMax>& hessian, float friction);
};

/// For each of `points`, which are sorted: its own bones and those that are strong nearby. `ties` has a point of
/// another piece, or kNone, for each.
std::vector<Candidates> findCandidates(const SkinView& skin, const WriteRule& rule, const Training& training,
                                       std::span<const VertexId> points, std::span<const VertexId> ties);

}  // namespace sinew
