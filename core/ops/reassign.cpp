#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/ops/whole_rows.h"
#include "core/solve/diffusion.h"

namespace sinew {
namespace {

BoneId freeBone(const State& state, BoneId bone) {
    const std::string name = inQuotes(state.skeleton->bones[bone].name);
    if (state.rules.bones[bone].locked) throw Error(phrase("%1 is locked. Unlock it to change it.", name));
    if (!state.rules.bones[bone].deforms) throw Error(phrase("%1 does not deform", name));
    return bone;
}

/// Lets `change(point, proposal)` edit a copy of each row that has one of `bones`.
template <typename Change>
Report reassign(State& state, std::span<const BoneId> bones, Change change) {
    std::vector<WeightedPoint> points = state.reached();
    std::erase_if(points, [&](const WeightedPoint& reached) {
        return std::ranges::none_of(bones,
                                    [&](BoneId bone) { return weightIn(state.edited()[reached.point], bone) > 0; });
    });
    return Report::of(proposeRows(state, points, NewJoints::Allowed, [&](size_t index, RowView row, Row& proposal) {
        proposal.assign(row.begin(), row.end());
        change(points[index].point, proposal);
        dropZeros(proposal);
    }));
}

void hand(Row& row, BoneId from, BoneId to, float fraction) {
    const float moved = weightIn(row, from) * fraction;
    weightOf(row, from) -= moved;
    weightOf(row, to) += moved;
}

Report moveWeight(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const BoneId from = freeBone(state, arguments.id("from", state));
    const BoneId to = freeBone(state, arguments.id("to", state));
    const float amount = arguments.number("amount");
    return reassign(state, {&from, 1}, [&](VertexId, Row& row) { hand(row, from, to, amount); });
}

Report swapWeights(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const std::array bones{freeBone(state, arguments.id("bone", state)), freeBone(state, arguments.id("with", state))};
    return reassign(state, bones, [&](VertexId, Row& row) {
        const float first = weightIn(row, bones[0]);
        weightOf(row, bones[0]) = std::exchange(weightOf(row, bones[1]), first);
    });
}

BoneId heirOf(const State& state, BoneId bone, std::span<const BoneId> leaving) {
    BoneId heir = state.skeleton->bones[bone].parent;
    while (heir != kNone && (!state.rules.bones[heir].deforms || std::ranges::contains(leaving, heir)))
        heir = state.skeleton->bones[heir].parent;
    if (heir == kNone) throw Error(phrase("%1 has no deforming parent", inQuotes(state.skeleton->bones[bone].name)));
    return freeBone(state, heir);
}

Report removeInfluence(State& state, const Arguments& arguments, Progress& progress) {
    const std::vector<BoneId> bones = arguments.ids("bone", state);
    std::vector<BoneId> heirs;
    for (const BoneId bone : bones) {
        freeBone(state, bone);
        if (arguments.text("to") == "parent") heirs.push_back(heirOf(state, bone, bones));
    }
    if (!heirs.empty()) {
        return reassign(state, bones, [&](VertexId, Row& row) {
            for (size_t i = 0; i < bones.size(); ++i) hand(row, bones[i], heirs[i], 1);
        });
    }
    const auto without = [&](RowView row) {
        Row rest = state.rules.sharesOf(row);
        std::erase_if(rest, [&](const Influence& share) { return std::ranges::contains(bones, share.bone); });
        normalize(rest);
        return rest;
    };
    // A vertex with no other bone takes after the surface around it, and failing that goes to the parent.
    std::vector<VertexId> emptied = pointsIn(state.reached());
    std::erase_if(emptied, [&](VertexId point) {
        return !without(state.edited()[point]).empty() || state.rules.deformingSum(state.edited()[point]) == 0;
    });
    const auto toParent = [&](VertexId point) {
        return Row{{heirOf(state, state.rules.sharesOf(state.edited()[point]).front().bone, bones), 1}};
    };
    const std::vector<Row> filled = inpaint(
        state.editedSkin(), emptied, [&](VertexId point) { return without(state.edited()[point]); }, toParent,
        progress);
    return reassign(state, bones, [&](VertexId point, Row& row) {
        row = without(row);
        if (row.empty()) row = filled[size_t(std::ranges::lower_bound(emptied, point) - emptied.begin())];
    });
}

Report spreadTwist(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Skeleton& skeleton = *state.skeleton;
    std::vector<BoneId> chain = arguments.ids("bone", state);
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

Operations reassignOperations() {
    return {
        {"move-weight",
         "Move weight from one bone to another.",
         {Parameter::bone("from", "The bone that gives").required(),
          Parameter::bone("to", "The bone that takes").required(),
          Parameter::number("amount", 1, 0, 1, "The fraction that moves")},
         moveWeight,
         Writes::ActiveLayer},
        {"swap-weights",
         "Exchange the weights of two bones.",
         {Parameter::bone("bone", "One bone").required(), Parameter::bone("with", "The other").required()},
         swapWeights,
         Writes::ActiveLayer},
        {"remove-influence",
         "Take bones off the selection altogether.",
         {Parameter::bone("bone", "A bone to take off").repeated().required(),
          Parameter::choice("to", {"others", "parent"},
                            "Whether its weight goes to each vertex's other bones, or to its parent")},
         removeInfluence,
         Writes::ActiveLayer},
        {"spread-twist",
         "Share the weight of a limb's bone and its twist bones evenly along the limb.",
         {Parameter::bone("bone", "The limb's bone, and each twist bone").repeated().required()},
         spreadTwist,
         Writes::ActiveLayer},
    };
}

}  // namespace sinew
