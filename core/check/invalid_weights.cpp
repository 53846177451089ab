#include "core/check/scan.h"

namespace sinew {

void flagInvalidWeights(Scan& scan, uint32_t mostInfluences) {
    // Eight-bit weights, and exporters that print three decimals, come no closer than this.
    constexpr float kSumTolerance = 0.002f;
    const State& state = scan.state;
    const auto loneWeightAt = [&](VertexId point, BoneId bone) {
        return state.rules.deformingCount(state.weights[point]) == 1 ? weightIn(state.weights[point], bone) : 0;
    };
    std::vector<Scan::Flag> lone;
    std::map<uint64_t, bool> fades;
    for (const auto& [point, amount] : scan.points) {
        const uint32_t mesh = state.surface().meshOf(point);
        const uint32_t count = state.rules.deformingCount(state.weights[point]);
        const float sum = state.rules.deformingSum(state.weights[point]);
        if (count > mostInfluences) scan.flag({ProblemKind::TooManyInfluences, mesh, point, float(count)});
        if (count == 0) {
            scan.flag({ProblemKind::Unweighted, mesh, point, 1});
        } else if (count == 1 && sum < 1 - kSumTolerance) {
            const BoneId bone = scan.sharesAt(point).front().bone;
            lone.push_back({ProblemKind::LostFalloff, scan.areaOf(point), point, 1 - sum, {}, bone});
            // A falloff is several steps of weight side by side. One level throughout is just a sum that is off.
            fades[lone.back().group] |=
                std::ranges::any_of(state.topology->neighbours[point], [&, own = sum](VertexId nearby) {
                    const float beside = loneWeightAt(nearby, bone);
                    return beside > 0 && beside < 0.98f && std::abs(beside - own) > 0.02f;
                });
        } else if (std::abs(sum - 1) > kSumTolerance) {
            scan.flag({ProblemKind::Unnormalized, mesh, point, std::abs(sum - 1)});
        }
    }
    for (const Scan::Flag& flag : lone) {
        scan.flag(fades[flag.group] ? flag
                                    : Scan::Flag{ProblemKind::Unnormalized, state.surface().meshOf(flag.point),
                                                 flag.point, flag.severity});
    }
}

}  // namespace sinew
