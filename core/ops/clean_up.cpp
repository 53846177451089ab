#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/ops/whole_rows.h"
#include "core/solve/fit/pose_fit.h"

namespace sinew {
namespace {

Report normalizeWeights(State& state, const Arguments& /*arguments*/, Progress& /*progress*/) {
    EditTarget target(state);
    const WriteRule& rule = target.rule();
    EditStats stats = target.rewrite(
        state.reached(), [&](const WeightedPoint& reached, Row& row) { return rule.normalize(reached.point, row); },
        {.onlyIfChanged = true});
    const std::vector<VertexId> malformed = state.malformed();
    stats.changed += state.mend([&](VertexId vertex) {
        return std::ranges::binary_search(malformed, vertex) && state.reachOf(state.topology->pointOf[vertex]) > 0;
    });
    return Report::of(stats);
}

/// Half an influence cannot be removed, so these act wholly wherever they reach at least half.
std::vector<WeightedPoint> mostlyReached(const State& state) {
    std::vector<WeightedPoint> points = state.reached();
    if (state.reachesEverything()) return points;
    std::erase_if(points, [](const WeightedPoint& reached) { return reached.amount < 0.5f; });
    for (WeightedPoint& reached : points) reached.amount = 1;
    return points;
}

Report prune(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const float below = arguments.number("below");
    EditTarget target(state);
    const WriteRule& rule = target.rule();
    return Report::of(target.rewrite(mostlyReached(state), [&](const WeightedPoint& reached, Row& row) {
        return rule.drop(reached.point, row, below, kMaxInfluences);
    }));
}

Report quantize(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const auto steps = float(arguments.integer("steps"));
    const std::vector<WeightedPoint> points = mostlyReached(state);
    const WriteRule rule = state.writeRule();
    return Report::of(proposeRows(state, points, NewJoints::Never, [&](size_t index, RowView row, Row& proposal) {
        // Each is rounded down, and the steps that are left go to those that lost most, so the sum holds.
        state.rules.sharesOf(row, proposal);
        Row lost;
        float left = 0;
        for (auto& [bone, share] : proposal) {
            if (!rule.isFree(points[index].point, bone)) continue;
            const float whole = std::floor(share * steps + 1e-3f);
            left += lost.emplace_back(Influence{bone, share * steps - whole}).weight;
            share = whole / steps;
        }
        keepStrongest(lost, size_t(std::max(0L, std::lround(left))));
        for (const Influence& gainer : lost) weightOf(proposal, gainer.bone) += 1 / steps;
        dropZeros(proposal);
    }));
}

Report limit(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const uint32_t most = arguments.integer("max");
    std::vector<WeightedPoint> points = mostlyReached(state);
    EditTarget target(state);
    const WriteRule& rule = target.rule();
    Report report;
    if (arguments.text("method") == "drop") {
        report = Report::of(target.rewrite(
            points, [&](const WeightedPoint& reached, Row& row) { return rule.drop(reached.point, row, 0, most); }));
    } else {
        std::erase_if(points, [&](const WeightedPoint& reached) {
            return state.rules.deformingCount(state.weights[reached.point]) <= most;
        });
        // Choosing among bones would learn the accidents of a few bends.
        const PoseFit fit(state.skin(), rule, testPoses(state, 12, true, 16));
        const float rounding = 1e-6f * state.rig->bindBounds.diagonal();
        std::vector<float> changes(points.size() + 1);
        const EditStats stats =
            target.rewrite(points,
                           [&](const WeightedPoint& reached, Row& row) {
                               const Row before = state.rules.sharesOf(row);
                               const auto gapTo = [&](const Row& after) {
                                   return fit.gap(reached.point, before, state.rules.sharesOf(after));
                               };
                               Row refitted = row;
                               rule.replace(reached.point, refitted, fit.reduce(reached.point, before, most), 1);
                               rule.drop(reached.point, refitted, 0, most);
                               const BlockReason blocked = rule.drop(reached.point, row, 0, most);
                               // A narrow win in these poses is as likely a loss in others.
                               if (gapTo(refitted).mean + rounding < 0.9f * gapTo(row).mean) row = std::move(refitted);
                               changes[size_t(&reached - points.data())] = gapTo(row).worst;
                               return blocked;
                           },
                           {.grain = 64});
        report = {phrase("%1 changed; the largest change is %2 mm", countedVertices(stats.changed),
                         fixedText(std::ranges::max(changes) / kMillimetre, 2)),
                  stats.explanations()};
    }
    // Or the next stroke would bring the bones back.
    if (state.reachesEverything())
        state.rules.influenceLimit = std::min(state.rules.influenceLimit, std::max(most, kUsualInfluenceLimit));
    return report;
}

}  // namespace

Operations cleanUpOperations() {
    return {
        {"normalize",
         "Make each vertex's deforming weights sum to 1, and mend those that are malformed in the file. Nothing moves.",
         {},
         normalizeWeights,
         Writes::ActiveLayer},
        {"prune",
         "Remove small weights. A vertex keeps its strongest.",
         {Parameter::number("below", 0.01, 0, 1, "Shares under this go").draggedTo(0.2)},
         prune,
         Writes::Composite},
        {"limit",
         "Cut each vertex down to a number of bones. Used on everything, it lowers the influence limit too, to no less "
         "than 4.",
         {Parameter::integer("max", kUsualInfluenceLimit, 1, kMaxInfluences, "The most bones to keep").draggedTo(8),
          Parameter::choice("method", {"refit", "drop"},
                            "refit chooses and reweights the bones to move the vertex as before, over many poses; drop "
                            "removes the smallest")},
         limit,
         Writes::Composite},
        {"quantize",
         "Round shares to whole steps that still sum to 1, as an engine with integer weights stores them.",
         {Parameter::integer("steps", 255, 1, 65535, "The number of steps from 0 to 1").draggedTo(255)},
         quantize,
         Writes::Composite},
    };
}

}  // namespace sinew
