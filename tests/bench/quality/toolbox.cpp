#include "core/rig/topology.h"
#include "tests/bench/quality/measures.h"
#include "tests/support/clothes.h"

namespace sinew::testing {
namespace {

/// The same rig with every vertex moved by up to a third of its edges' length along each axis.
State jittered(State state) {
    auto rig = std::make_shared<Rig>();
    rig->surface = state.rig->surface;
    rig->bindPositions = state.rig->bindPositions;
    rig->bindBounds = state.rig->bindBounds;
    rig->samePlace = state.rig->samePlace;
    rig->roles = state.rig->roles;
    rig->meshBounds = state.rig->meshBounds;
    rig->reflected = state.rig->reflected;
    rig->meshOfBone = state.rig->meshOfBone;
    rig->bodyMeshes = state.rig->bodyMeshes;
    std::mt19937 random(5);
    const auto next = [&] { return float(random() % 2001) / 1000 - 1; };
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        const auto around = state.topology->neighbours[vertex];
        float edge = 0;
        for (const VertexId nearby : around)
            edge += glm::distance(state.rig->bindPositions[nearby], state.rig->bindPositions[vertex]) /
                    float(around.size());
        rig->bindPositions[vertex] += unitOr({next(), next(), next()}, {}) * edge / 3.0f;
    }
    rig->coincident = findCoincident(rig->bindPositions, rig->samePlace);
    state.assembly = std::make_shared<const Assembly>(rig, state.skeleton, state.assembly->places());
    state.rig = std::move(rig);
    return state;
}

double largestWeightDifference(const State& a, const State& b) {
    float largest = 0;
    for (VertexId vertex = 0; vertex < a.weights.size(); ++vertex)
        largest = std::max(largest, largestDifference(a.weights[vertex], b.weights[vertex]));
    return largest;
}

}  // namespace

void measureMirror(Scoreboard& board, const Path& generated) {
    const State clean = open(generated / "clean7.fbx").state;
    State wiped = clean;
    for (VertexId vertex = 0; vertex < clean.weights.size(); ++vertex) {
        if (clean.rig->bindPositions[vertex].x < -1e-4f) wiped.weights.set(vertex, {});
    }
    State rough = jittered(wiped);
    run(wiped, {"mirror"});
    board.atMost("a wiped side: largest difference", largestWeightDifference(clean, wiped), 0.001);
    run(rough, {"mirror"});
    // Half of the vertices are on the side that was kept.
    board.atMost("jittered by a third of an edge: mean L1 over the wiped side", 2 * meanWeightDistance(clean, rough),
                 0.05);
}

void measureTransfer(Scoreboard& board, const Path& generated) {
    const State large = open(generated / "100000.fbx").state;
    State taken = large;
    taken.weights = Weights(large.weights.size());
    run(taken, {Step{"transfer", {}}.with("from", utf8Of(generated / "clean1.fbx")).text()});
    board.atMost("from the 10k rig to the 100k rig: mean L1", meanWeightDistance(large, taken), 0.02);

    State dressed = dressedLegs();
    run(dressed, {R"(transfer mesh=Trunk mesh="Leg L" mesh="Leg R")"});
    board.atMost("loose trousers: largest share on the other leg", wrongLegShare(dressed), 0);
    board.atMost("skirt: largest step in a share across an edge", largestStep(dressed, "Skirt"), 0.25);
}

void measureLimit(Scoreboard& board, const Path& /*generated*/) {
    std::vector<double> gains;
    for (const auto& [name, original] : characters()) {
        std::string line;
        for (const uint32_t most : {2, 3, 4}) {
            State dropped = original;
            State refitted = withHalfTheClips(original);
            run(dropped, {"limit method=drop max=" + std::to_string(most)});
            run(refitted, {"limit max=" + std::to_string(most)});
            const std::vector<VertexId> cut = dropped.weights.differingFrom(original.weights);
            if (cut.empty()) continue;
            const std::vector<Pose> poses = unseenPoses(original);
            gains.push_back(
                100 * (1 - meanDistance(original, refitted, cut, poses) / meanDistance(original, dropped, cut, poses)));
            line += "  to " + std::to_string(most) + ": " + fixedText(gains.back(), 1);
        }
        if (!line.empty()) board.note(name + ": less error than dropping", gains.back(), "%" + line);
    }
    board.atLeast("the worst case", std::ranges::min(gains), 0, "%");
    board.atLeast("the mean", std::accumulate(gains.begin(), gains.end(), 0.0) / double(gains.size()), 10, "%");
}

}  // namespace sinew::testing
