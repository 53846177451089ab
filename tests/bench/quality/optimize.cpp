#include <chrono>
#include <format>
#include <ranges>

#include "core/base/parallel.h"
#include "tests/bench/quality/judge.h"

namespace sinew::testing {
namespace {

State optimized(State state) {
    run(state, {"optimize"});
    return state;
}

State inRigidBlocks(State state) {
    for (const auto& [point, amount] : state.reached()) {
        if (!state.weights[point].empty())
            plant(state, point, {{std::ranges::max(state.weights[point], {}, &Influence::weight).bone, 1}});
    }
    return state;
}

/// Figures by their labels: percent of the artist's, or as they are.
Scores tryOptimize(const State& artist) {
    const State better = optimized(artist);
    Scores figures{{"second run", meanWeightDistance(better, optimized(better))}};
    Scores was = deformScore(artist, artist);
    Scores now = deformScore(artist, better);
    for (const char* name : {"stretch_pct", "crease_deg", "volume_pct", "stray_mm"}) {
        if (was[name] > 0) figures[name] = 100 * now[name] / was[name];
    }
    figures["parted"] = now["parted_pct"];
    figures["seam"] = now["seam_l1"] - was["seam_l1"];
    figures["blocks"] = 100 * deformScore(artist, optimized(inRigidBlocks(artist)))["stretch_pct"] / was["stretch_pct"];
    if (artist.clips->empty()) return figures;
    was = deformScore(artist, artist, true);
    now = deformScore(artist, better, true);
    // Some clips only hold the bind pose.
    if (was["stretch_pct"] < 1) return figures;
    for (const char* name : {"stretch_pct", "crease_deg", "volume_pct"})
        figures[std::string("clips ") + name] = 100 * now[name] / was[name];
    return figures;
}

double secondsFor(State state) {
    const auto start = std::chrono::steady_clock::now();
    run(state, {"optimize"});
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void measureSet(Scoreboard& board, const CharacterSet& set) {
    std::vector<Scores> results(set.characters.size());
    parallelFor(results.size(), 1, [&](size_t i) { results[i] = tryOptimize(set.characters[i].state); });
    std::map<std::string, std::vector<double>> all;
    for (const auto& [character, figures] : std::views::zip(set.characters, results)) {
        std::string line;
        for (const auto& [name, value] : figures) {
            all[name].push_back(value);
            line += std::format(", {} {:.3g}", name, value);
        }
        board.note(character.name + ": vertices", double(character.state.weights.size()), line);
    }
    for (const auto& [name, label, target] : {std::tuple("stretch_pct", "stretch in bends", 80),
                                              {"crease_deg", "crease in bends", 80},
                                              {"clips stretch_pct", "stretch in clips", 90},
                                              {"clips crease_deg", "crease in clips", 75},
                                              {"volume_pct", "lost volume in bends", 100},
                                              {"clips volume_pct", "lost volume in clips", 100},
                                              {"stray_mm", "stray", 100},
                                              {"blocks", "stretch from rigid blocks", 115}})
        board.atMost(std::format("{}: {}, median of {}", set.name, label, all[name].size()), medianOf(all[name]),
                     target, "% of the artist's");
    board.atMost(set.name + ": a second run, median L1", medianOf(all["second run"]), 0.03);
    board.atMost(set.name + ": most that parts in motion", std::ranges::max(all["parted"]), 0.2, "%");
    board.atMost(set.name + ": most that a seam opens, L1", std::ranges::max(all["seam"]), 0.01);
}

}  // namespace

void measureOptimize(Scoreboard& board, const Path& generated) {
    for (const CharacterSet& set : characterSets()) {
        if (!set.characters.empty()) measureSet(board, set);
    }
    const auto sizeOff = [](const Character& character) {
        return std::abs(std::log(double(character.state.weights.size()) / 15000));
    };
    const Character& usual = *std::ranges::min_element(characters(), {}, sizeOff);
    board.atMost(std::format("all of {}, {}", usual.name, countedVertices(usual.state.weights.size())),
                 secondsFor(usual.state), 2, "s");
    State large = open(generated / "100000.fbx").state;
    const glm::vec3 shoulder = large.skeleton->bindHead(large.skeleton->bones[boneNamed(large, "forearm.L")].parent);
    std::vector<VertexId> near;
    for (VertexId vertex = 0; vertex < large.weights.size(); ++vertex) {
        if (glm::distance(large.rig->bindPositions[vertex], shoulder) < 0.18f) near.push_back(vertex);
    }
    large.select(near, SelectMode::Replace);
    board.atMost("a shoulder of the 100k rig, " + countedVertices(near.size()), secondsFor(large), 1, "s");
}

}  // namespace sinew::testing
