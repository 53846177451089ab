#include "core/base/phrase.h"
#include "core/ops/between_bones.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report spreadTwist(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Skeleton& skeleton = *state.skeleton;
    std::vector<BoneId> chain = arguments.ids<BoneId>("bone", state);
    if (chain.size() < 2) throw Error(phrase("it needs the limb's bone and at least one twist bone; select them all"));
    for (const BoneId bone : chain) freeBone(state, bone);
    const BoneId limb = std::ranges::min(chain);
    const glm::vec3 start = skeleton.bindHead(limb);
    const auto distanceOf = [&](BoneId bone) { return glm::distance(skeleton.bindHead(bone), start); };
    std::ranges::stable_sort(chain, {}, [&](BoneId bone) { return std::pair(distanceOf(bone), bone); });
    // Each bone is whole at its own joint. Twist bones that sit on the limb's joint are spaced along it instead.
    const bool stacked = distanceOf(chain[1]) < 1e-3f * state.rig->bindBounds.diagonal();
    const glm::vec3 end = stacked ? skeleton.bindTail(limb) : skeleton.bindHead(chain.back());
    std::vector<float> stations;
    for (const BoneId bone : chain)
        stations.push_back(stacked ? float(stations.size()) / float(chain.size() - 1)
                                   : distanceOf(bone) / distanceOf(chain.back()));

    return reassign(state, chain, [&](VertexId point, Row& row) {
        float total = 0;
        for (const BoneId bone : chain) total += std::exchange(weightOf(row, bone), 0);
        const float along = closestOnSegment(state.rig->bindPositions[point], start, end);
        const size_t next =
            std::clamp<size_t>(std::ranges::upper_bound(stations, along) - stations.begin(), 1, chain.size() - 1);
        const float fraction =
            std::clamp((along - stations[next - 1]) / std::max(stations[next] - stations[next - 1], 1e-6f), 0.0f, 1.0f);
        weightOf(row, chain[next - 1]) = total * (1 - fraction);
        weightOf(row, chain[next]) = total * fraction;
    });
}

}  // namespace

Operations spreadTwistOperations() {
    return {{"spread-twist",
             "Share the weight of a limb's bone and its twist bones evenly along the limb.",
             {Parameter::bone("bone", "The limb's bone, and each twist bone").repeated().required()},
             spreadTwist,
             Writes::ActiveLayer}};
}

}  // namespace sinew
