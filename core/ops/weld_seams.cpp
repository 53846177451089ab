#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/ops/whole_rows.h"

namespace sinew {
namespace {

/// For each point, a name for the place that it shares with others: exactly, or on open borders within `distance`.
std::vector<VertexId> placesOf(const State& state, std::span<const WeightedPoint> points, float distance) {
    std::vector<VertexId> places = state.rig->coincident;
    if (distance <= 0) return places;
    const std::vector<glm::vec3>& positions = state.rig->bindPositions;
    std::vector<VertexId> border = pointsIn(points);
    std::erase_if(border, [&](VertexId point) { return !state.topology->onOpenBorder(state.surface(), point); });
    const auto xOf = [&](VertexId point) { return positions[point].x; };
    std::ranges::stable_sort(border, {}, xOf);
    std::vector<VertexId> nearest(border.size(), kNone);
    for (size_t i = 0; i < border.size(); ++i) {
        float best = distance;
        for (auto other = std::ranges::lower_bound(border, xOf(border[i]) - distance, {}, xOf);
             other != border.end() && xOf(*other) <= xOf(border[i]) + distance; ++other) {
            const float gap = glm::distance(positions[*other], positions[border[i]]);
            if (gap > best || *other == border[i] ||
                std::ranges::contains(state.topology->neighbours[border[i]], *other))
                continue;
            best = gap;
            nearest[i] = VertexId(other - border.begin());
        }
    }
    for (size_t i = 0; i < border.size(); ++i) {
        if (nearest[i] != kNone && nearest[i] < i && nearest[nearest[i]] == i)
            places[border[i]] = places[border[nearest[i]]];
    }
    return places;
}

/// Copies have to agree in everything, so each group takes the unlocked masks of its first point.
void shareMasks(State& state, std::span<const WeightedPoint> group) {
    for (Mask& mask : state.masks) {
        const float value = mask.values[group.front().point];
        for (const WeightedPoint& member : group) {
            if (!mask.locked)
                state.topology->forEachCopy(member.point, [&](VertexId copy) { mask.values.set(copy, value); });
        }
    }
}

Report weldSeams(State& state, const Arguments& arguments, Progress& /*progress*/) {
    std::vector<WeightedPoint> points = state.reached();
    const std::vector<VertexId> places = placesOf(state, points, arguments.metres("distance"));
    std::map<VertexId, std::vector<WeightedPoint>> groups;
    for (const WeightedPoint& reached : points) {
        if (places[reached.point] != reached.point) groups[places[reached.point]];
    }
    // With nothing selected, closed parts that merely touch are left apart.
    std::erase_if(points, [&](const WeightedPoint& reached) {
        return !groups.contains(places[reached.point]) ||
               (state.selection.count() == 0 && !state.topology->onOpenBorder(state.surface(), reached.point));
    });
    for (const WeightedPoint& reached : points) groups[places[reached.point]].push_back(reached);
    std::erase_if(points, [&](const WeightedPoint& reached) { return groups[places[reached.point]].size() < 2; });
    for (WeightedPoint& reached : points) reached.amount = 1;

    const Weights before = state.weights;
    const EditStats stats = proposeRows(state, points, NewJoints::Allowed, [&](size_t index, RowView, Row& proposal) {
        for (const WeightedPoint& member : groups.at(places[points[index].point]))
            addScaled(proposal, state.rules.sharesOf(before[member.point]), 1);
        normalize(proposal);
        // Or only the side that has such a bone already would keep it.
        std::erase_if(proposal, [](const Influence& share) { return share.weight < 2 * kFaintestNewcomer; });
        normalize(proposal);
    });
    // The sides may still differ by rounding, and in bones whose Deform is off.
    EditTarget target(state);
    target.rewrite(points, [&](const WeightedPoint& reached, Row& row) {
        return target.rule().adopt(row, target.original()[groups.at(places[reached.point]).front().point]);
    });
    size_t apart = 0;
    for (const auto& [place, group] : groups) {
        if (group.size() < 2) continue;
        shareMasks(state, group);
        const auto differs = [&, first = group.front().point](const WeightedPoint& member) {
            return largestDifference(state.weights[first], state.weights[member.point]) > 0;
        };
        apart += std::ranges::any_of(group, differs) ? 1 : 0;
    }
    std::vector<VertexId> unwelded = *state.unwelded;
    const std::vector<VertexId> welded = pointsIn(points);
    std::erase_if(unwelded, [&](VertexId vertex) { return std::ranges::binary_search(welded, vertex); });
    if (!points.empty()) {
        state.unwelded = std::make_shared<const std::vector<VertexId>>(std::move(unwelded));
        state.weldAlike();
    }
    Report report{phrase("%1 on seams; %2 changed", countedVertices(stats.reached), std::to_string(stats.changed)),
                  stats.explanations()};
    if (apart > 0) {
        const std::string stay = counted(apart, "place stays", "places stay");
        report.warnings.push_back(
            stats.blockedBy(BlockReason::NotInSkin) > 0
                ? phrase("%1 torn.", stay)
                : phrase("%1 torn, since the two sides differ in a locked bone. Unlock it.", stay));
    }
    return report;
}

}  // namespace

Operations weldSeamsOperations() {
    return {
        {"weld-seams",
         "Give vertices at one place the mean of their weights, within and between meshes, and keep them equal from "
         "then on.",
         {Parameter::millimetres(
              "distance", 0, 100000,
              "Also match open borders this far apart; those get equal weights, but do not become copies")
              .draggedTo(20)},
         weldSeams,
         Writes::Composite}};
}

}  // namespace sinew
