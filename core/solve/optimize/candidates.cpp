#include "core/solve/optimize/candidates.h"

#include "core/base/parallel.h"

namespace sinew {

Row Candidates::row() const {
    Row all = held;
    for (uint32_t k = 0; k < count; ++k) {
        if (shares[k] > 0) weightOf(all, bones[k]) = shares[k];
    }
    return all;
}

// Weight moves from one bone to another, the most promising pair first.
Candidates::Numbers Candidates::descend(Numbers gradient, const std::array<Numbers, kMax>& hessian, float friction) {
    const Numbers before = shares;
    for (uint32_t step = 0; step <= count; ++step) {
        std::pair<float, uint32_t> up(kInfinity, 0);
        std::pair<float, uint32_t> down(-kInfinity, 0);
        for (uint32_t k = 0; k < count; ++k) {
            const float rising = gradient[k] + (shares[k] < start[k] ? -friction : friction);
            const float falling = gradient[k] + (shares[k] > start[k] ? friction : -friction);
            if (rising < up.first) up = {rising, k};
            if (shares[k] > 0 && falling > down.first) down = {falling, k};
        }
        const uint32_t a = up.second;
        const uint32_t b = down.second;
        const float wanted = (down.first - up.first) / (hessian[a][a] + hessian[b][b] - 2 * hessian[a][b]);
        if (a == b || !(wanted > 2e-4f)) break;
        const float toFloor = shares[b] - (shares[b] > start[b] ? start[b] : 0);
        const float toCeiling = shares[a] < start[a] ? start[a] - shares[a] : kInfinity;
        const float moved = std::min({wanted, toFloor, toCeiling});
        // Exactly onto a kink, or rounding would leave it on the wrong side.
        shares[a] = moved == toCeiling ? start[a] : shares[a] + moved;
        shares[b] = moved == toFloor ? (shares[b] > start[b] ? start[b] : 0) : shares[b] - moved;
        for (uint32_t k = 0; k < kMax; ++k) gradient[k] += moved * (hessian[a][k] - hessian[b][k]);
    }
    Numbers change;
    for (uint32_t k = 0; k < kMax; ++k) change[k] = shares[k] - before[k];
    return change;
}

std::vector<Candidates> findCandidates(const SkinView& skin, const WriteRule& rule, const Training& training,
                                       std::span<const VertexId> points, std::span<const VertexId> ties) {
    Grouped<uint32_t> around;
    std::vector<Row> nearby(points.size());
    for (size_t i = 0; i < points.size(); ++i) {
        const auto add = [&](VertexId other) {
            addScaled(nearby[i], skin.weights[other], 1);
            if (const auto found = std::ranges::lower_bound(points, other); found != points.end() && *found == other)
                around.items.push_back(uint32_t(found - points.begin()));
        };
        add(points[i]);
        std::ranges::for_each(skin.topology.neighbours[points[i]], add);
        if (ties[i] != kNone) add(ties[i]);
        normalize(nearby[i]);
        around.closeGroup();
    }
    std::vector<Row> next(points.size());
    for (int round = 0; round < 6; ++round) {
        parallelFor(points.size(), 256, [&](size_t i) {
            next[i].clear();
            for (const uint32_t j : around[i]) addScaled(next[i], nearby[j], 1 / float(around[i].size()));
            std::erase_if(next[i], [](const Influence& share) { return share.weight < 1e-3f; });
        });
        std::swap(nearby, next);
    }

    std::vector<Candidates> all(points.size());
    parallelFor(points.size(), 256, [&](size_t i) {
        const auto mayChange = [&](BoneId bone) { return training.mayChange(rule, points[i], bone); };
        const Row own = skin.sharesAt(points[i]);
        Row ranked = nearby[i];
        std::erase_if(ranked, [&](const Influence& share) { return !rule.mayJoin(points[i], share.bone, false); });
        for (const auto& [bone, share] : own) weightOf(ranked, bone) += 1 + share;
        std::erase_if(ranked, [&](const Influence& share) { return !mayChange(share.bone); });
        keepStrongest(ranked, Candidates::kMax);
        Candidates& found = all[i];
        found.bones.fill(kNone);
        for (const Influence& share : ranked) {
            found.bones[found.count] = share.bone;
            found.shares[found.count++] = weightIn(own, share.bone);
        }
        found.start = found.shares;
        std::ranges::copy_if(own, std::back_inserter(found.held),
                             [&](const Influence& share) { return weightIn(ranked, share.bone) == 0; });
    });
    return all;
}

}  // namespace sinew
