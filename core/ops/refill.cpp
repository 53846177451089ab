#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/ops/new_skins.h"
#include "core/ops/whole_rows.h"
#include "core/solve/diffusion.h"

namespace sinew {
namespace {

std::vector<WeightedPoint> selectedPoints(const State& state) {
    if (state.selection.count() == 0) throw Error(phrase("select some vertices first"));
    return state.reached();
}

Report heal(State& state, const Arguments& /*arguments*/, Progress& progress) {
    std::vector<WeightedPoint> points = state.reached();
    if (state.selection.count() == 0) {
        std::erase_if(points, [&](const WeightedPoint& reached) {
            return state.rules.deformingSum(state.edited()[reached.point]) > 0;
        });
    }
    const std::vector<VertexId> unknown = pointsIn(points);
    const auto known = [&](VertexId point) { return state.rules.sharesOf(state.edited()[point]); };
    const std::vector<Row> rows = inpaint(state.editedSkin(), unknown, known, nearestShares(state, unknown), progress);
    if (!rows.empty() && std::ranges::all_of(rows, &Row::empty))
        throw Error(phrase("there is no weighted surface to heal from. Leave some unselected, or use bind."));
    return Report::of(proposeRows(state, points, NewJoints::Never, rows));
}

/// Ring by ring from the border inward, each point takes the mean of the neighbours that are done.
Report hammer(State& state, const Arguments& /*arguments*/, Progress& /*progress*/) {
    const std::vector<WeightedPoint> points = selectedPoints(state);
    Weights field = state.edited();
    std::vector<VertexId> waiting = pointsIn(points);
    for (const VertexId point : waiting) field.set(point, {});
    for (size_t before = 0; std::exchange(before, waiting.size()) != waiting.size();) {
        std::vector<Row> means(waiting.size());
        for (size_t i = 0; i < waiting.size(); ++i) {
            for (const VertexId nearby : state.topology->neighbours[waiting[i]])
                addScaled(means[i], state.rules.sharesOf(field[nearby]), 1);
            normalize(means[i]);
        }
        for (size_t i = 0; i < waiting.size(); ++i) field.set(waiting[i], means[i]);
        std::erase_if(waiting, [&](VertexId point) { return !field[point].empty(); });
    }
    if (waiting.size() == points.size())
        throw Error(phrase("the selection has no unselected neighbours to take weights from"));
    return Report::of(proposeRows(state, points, NewJoints::Never, [&](size_t index, RowView, Row& proposal) {
        addScaled(proposal, field[points[index].point], 1);
    }));
}

Row meanShares(const State& state, std::span<const WeightedPoint> points, std::span<const uint32_t> among) {
    Row mean;
    for (const uint32_t i : among)
        addScaled(mean, state.rules.sharesOf(state.edited()[points[i].point]), points[i].amount);
    keepStrongest(mean, state.rules.influenceLimit);
    normalize(mean);
    return mean;
}

Grouped<uint32_t> allAsOne(size_t count) {
    Grouped<uint32_t> one{.items = std::vector<uint32_t>(count)};
    std::ranges::iota(one.items, 0);
    one.closeGroup();
    return one;
}

Report makeRigid(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const BoneId bone = arguments.id("bone", state);
    if (bone != kNone && !state.rules.bones[bone].deforms)
        throw Error(phrase("%1 does not deform", inQuotes(arguments.text("bone"))));
    if (Report unused; bone != kNone && state.selection.count() > 0) addSkins(state, meshesToSkin(state, unused));
    const std::vector<WeightedPoint> points = selectedPoints(state);
    const Grouped<uint32_t> pieces =
        arguments.isOn("each-piece") ? piecesOf(*state.topology, pointsIn(points)) : allAsOne(points.size());
    std::vector<Row> rows(points.size());
    for (size_t piece = 0; piece < pieces.size(); ++piece) {
        const Row row = bone != kNone ? Row{{bone, 1}} : meanShares(state, points, pieces[piece]);
        for (const uint32_t i : pieces[piece]) rows[i] = row;
    }
    return Report::of(proposeRows(state, points, NewJoints::Allowed, rows));
}

Report copyWeights(State& state, const Arguments& /*arguments*/, Progress& /*progress*/) {
    const std::vector<WeightedPoint> points = selectedPoints(state);
    state.clipboard = meanShares(state, points, allAsOne(points.size())[0]);
    if (state.clipboard.empty()) throw Error(phrase("the selection has no weights"));
    return {phrase("Copied the weights of %1", counted(state.clipboard.size(), "bone", "bones"))};
}

Report pasteWeights(State& state, const Arguments& /*arguments*/, Progress& /*progress*/) {
    if (state.clipboard.empty()) throw Error(phrase("no weights have been copied"));
    return Report::of(proposeRows(state, selectedPoints(state), NewJoints::Allowed,
                                  [&](size_t, RowView, Row& proposal) { proposal = state.clipboard; }));
}

}  // namespace

Operations refillOperations() {
    return {
        {"heal",
         "Refill the selection smoothly from its border. With nothing selected, fill the unweighted vertices.",
         {},
         heal,
         Writes::ActiveLayer},
        {"hammer", "Give each selected vertex the mean of its unselected neighbours.", {}, hammer, Writes::ActiveLayer},
        {"make-rigid",
         "Give the selection one set of weights throughout, so that it moves without bending.",
         {Parameter::bone("bone", "Put it wholly on this bone, instead of on the mean of its weights"),
          Parameter::toggle("each-piece", true, "Whether each connected piece gets its own mean")},
         makeRigid,
         Writes::ActiveLayer},
        {"copy-weights", "Remember the mean weights of the selection.", {}, copyWeights},
        {"paste-weights", "Give the selection the weights that were copied.", {}, pasteWeights, Writes::ActiveLayer},
    };
}

}  // namespace sinew
