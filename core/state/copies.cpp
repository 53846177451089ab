#include "core/state/copies.h"

#include "core/base/disjoint_sets.h"

namespace sinew {
namespace {

bool haveTheSameJoints(const Skin& a, const Skin& b, RowView row) {
    return std::ranges::all_of(row,
                               [&](const Influence& at) { return a.joints[at.bone].node == b.joints[at.bone].node; });
}

bool agree(const Rules& rules, RowView a, RowView b) {
    const float difference = largestDifference(a, b);
    return difference == 0 ||
           (difference <= kSeamRounding && largestDifference(rules.sharesOf(a), rules.sharesOf(b)) <= kSeamRounding);
}

bool areAlike(const State& state, VertexId a, VertexId b) {
    if (std::ranges::binary_search(*state.unwelded, a) || std::ranges::binary_search(*state.unwelded, b)) return false;
    const MeshId meshA = state.surface().meshOf(a);
    const MeshId meshB = state.surface().meshOf(b);
    const uint32_t skinA = state.skeleton->instances[meshA].skin;
    const uint32_t skinB = state.skeleton->instances[meshB].skin;
    if (skinA == kNone || skinB == kNone) return meshA == meshB;
    const auto masksAlike = [&](const Mask& mask) { return mask.values[a] == mask.values[b]; };
    const auto coversAlike = [&](const Layer& layer) {
        return layer.coverage[a] == layer.coverage[b] && agree(state.rules, layer.weights[a], layer.weights[b]);
    };
    return agree(state.rules, state.weights[a], state.weights[b]) &&
           std::ranges::all_of(state.stack.layers, coversAlike) && std::ranges::all_of(state.masks, masksAlike) &&
           haveTheSameJoints(state.skeleton->skins[skinA], state.skeleton->skins[skinB], state.weights[a]);
}

}  // namespace

std::vector<VertexId> findPoints(const State& state) {
    DisjointSets copies(state.weights.size());
    const auto joinIfAlike = [&](VertexId a, VertexId b) {
        if (copies.find(a) != copies.find(b) && areAlike(state, a, b)) copies.join(a, b);
    };
    for (const SeamPair& pair : state.assembly->seams()) joinIfAlike(pair.a, pair.b);

    std::map<VertexId, std::vector<VertexId>> weldedAt;
    for (const VertexId vertex : *state.welded) {
        std::vector<VertexId>& here = weldedAt[state.rig->coincident[vertex]];
        constexpr size_t kMaxCompared = 64;
        for (const VertexId other : here) {
            if (state.assembly->areWornTogether(state.surface().meshOf(vertex), state.surface().meshOf(other)))
                joinIfAlike(other, vertex);
        }
        if (here.size() < kMaxCompared) here.push_back(vertex);
    }
    std::vector<VertexId> points(state.weights.size());
    for (VertexId vertex = 0; vertex < points.size(); ++vertex) points[vertex] = copies.find(vertex);
    return points;
}

}  // namespace sinew
