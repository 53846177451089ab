#include <format>
#include <ranges>

#include "core/base/parallel.h"
#include "tests/bench/quality/judge.h"

namespace sinew::testing {
namespace {

/// Bind is told which bones the file uses, and nothing else of its weights.
State boundAfresh(const State& artist) {
    Step step{"bind", {}};
    const std::vector<uint32_t> usage = countVerticesByBone(artist.weights, artist.rules.bones.size());
    for (BoneId bone = 0; bone < usage.size(); ++bone) {
        if (usage[bone] > 0) step.with("bone", artist.skeleton->bones[bone].name);
    }
    State bound = artist;
    bound.weights = Weights(artist.weights.size());
    bound.weldAlike();
    run(bound, {step.text()});
    return bound;
}

/// Over a fifth of its vertices have several bones: it is no robot.
bool isOrganic(const State& state) {
    size_t blended = 0;
    for (VertexId vertex = 0; vertex < state.rig->bodyVertices(); ++vertex)
        blended += state.weights[vertex].size() > 1 ? 1 : 0;
    return 5 * blended > state.rig->bodyVertices();
}

struct BindResult {
    double distance = 0;
    double elsewherePercent = 0;
    double unweighted = 0;
    double stretchRatio = 0;
    double parted = 0;
};

BindResult tryBind(const State& artist) {
    const State bound = boundAfresh(artist);
    BindResult result;
    double count = 0;
    for (VertexId vertex = 0; vertex < artist.weights.size(); ++vertex) {
        if (artist.weights[vertex].empty()) continue;
        const double distance = totalDifference(artist.rules.sharesOf(artist.weights[vertex]), bound.weights[vertex]);
        result.distance += distance;
        result.elsewherePercent += distance > 1.8 ? 100 : 0;
        result.unweighted += bound.weights[vertex].empty() ? 1 : 0;
        ++count;
    }
    result.distance /= count;
    result.elsewherePercent /= count;
    if (isOrganic(artist)) {
        Scores scores = deformScore(artist, bound);
        result.stretchRatio = scores["stretch_pct"] / deformScore(artist, artist)["stretch_pct"];
        result.parted = scores["parted_pct"];
    }
    return result;
}

}  // namespace

void measureBind(Scoreboard& board, const Path& /*generated*/) {
    for (const auto& [set, characters] : characterSets()) {
        if (characters.empty()) continue;
        std::vector<BindResult> results(characters.size());
        parallelFor(results.size(), 1, [&](size_t i) { results[i] = tryBind(characters[i].state); });
        for (const auto& [character, result] : std::views::zip(characters, results)) {
            board.note(character.name + ": L1", result.distance,
                       std::format(" elsewhere {:.1f} %", result.elsewherePercent) +
                           (result.stretchRatio > 0 ? std::format(", stretch {:.2f} times, parted {:.2f} %",
                                                                  result.stretchRatio, result.parted)
                                                    : ""));
        }
        const auto all = [&](double BindResult::* figure) {
            return std::vector(std::from_range, results | std::views::transform(figure));
        };
        board.atMost(set + ": vertices left unweighted", std::ranges::max(all(&BindResult::unweighted)), 0);
        board.atMost(set + ": mean L1 from the artists' weights", meanOf(all(&BindResult::distance)),
                     set == "real rigs" ? 0.35 : 0.40);
        board.atMost(set + ": vertices on wholly other bones", meanOf(all(&BindResult::elsewherePercent)), 3.5, "%");
        board.atMost(set + ": stretch of the worst organic character", std::ranges::max(all(&BindResult::stretchRatio)),
                     1.15, "times");
        board.atMost(set + ": most that parts in motion", std::ranges::max(all(&BindResult::parted)), 0.5, "%");
    }
}

}  // namespace sinew::testing
