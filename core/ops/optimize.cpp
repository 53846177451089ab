#include <ranges>

#include "core/ops/catalogue.h"
#include "core/ops/whole_rows.h"
#include "core/solve/distortion.h"
#include "core/solve/optimize/agreement.h"
#include "core/solve/optimize/solver.h"
#include "core/weights/mirrored_points.h"

namespace sinew {
namespace {

std::vector<WeightedPoint> withMirrorImages(const State& state, std::vector<WeightedPoint> points) {
    requireAPlane(state.assembly->mirror());
    for (const auto& [point, amount] : mirroredPoints(points, state.assembly->mirror(), *state.topology)) {
        if (state.isSkinned(point) && !state.selection.isHidden(point))
            points.push_back({point, amount * state.maskOf(point)});
    }
    std::ranges::sort(points, {}, [](const WeightedPoint& at) { return std::pair(at.point, -at.amount); });
    points.erase(std::ranges::unique(points, {}, &WeightedPoint::point).begin(), points.end());
    return points;
}

/// Over some of the points and the poses, so that telling costs far less than doing.
std::string whatImproved(const State& before, const State& after, std::span<const VertexId> points,
                         std::span<const TestPose> poses) {
    const std::vector some(std::from_range, points | std::views::stride(1 + points.size() / 20000));
    const std::vector few(std::from_range, poses | std::views::stride(3));
    const Distortion was = overall(before.editedSkin(), some, distortionAt(before.editedSkin(), some, few));
    const Distortion now = overall(after.editedSkin(), some, distortionAt(after.editedSkin(), some, few));
    return phrase("; stretch went from %1% to %2%, and creasing from %3° to %4°", fixedText(100 * was.stretch, 1),
                  fixedText(100 * now.stretch, 1), fixedText(glm::degrees(was.crease), 1),
                  fixedText(glm::degrees(now.crease), 1));
}

Report optimize(State& state, const Arguments& arguments, Progress& progress) {
    std::vector<WeightedPoint> reached = state.reached();
    if (reached.empty()) return Report::of({});
    if (arguments.isOn("symmetry") && state.selection.count() > 0)
        reached = withMirrorImages(state, std::move(reached));
    for (WeightedPoint& at : reached) at.amount *= arguments.number("strength");
    // The solver has to know which points will stay.
    const std::vector<VertexId> all = pointsIn(reached);
    std::vector<VertexId> points = all;
    std::erase_if(points, [&](VertexId point) { return state.holdOn(point) != BlockReason::None; });

    const State before = state;
    const Training training(before);
    std::vector<Row> rows =
        optimizeShares(before.editedSkin(), before.writeRule(), training, points, Effort::Whole, progress);
    keepSymmetric(before.editedSkin(), points, rows);
    keepTouching(before.editedSkin(), points, rows);
    const EditStats stats = proposeRows(state, reached, NewJoints::Never, [&](size_t index, RowView, Row& proposal) {
        proposal = rows[size_t(std::ranges::lower_bound(points, all[index]) - points.begin())];
    });
    Report report = Report::of(stats);
    report.summary += stats.changed > 0 ? whatImproved(before, state, points, training.poses)
                                        : phrase("; there is nothing to gain with the bones that are free to change");
    return report;
}

}  // namespace

Operations optimizeOperations() {
    return {
        {"optimize",
         "Solve for weights that stretch, crease and shrink the surface less, over generated bends, the saved poses "
         "and the clips.",
         {Parameter::number("strength", 1, 0, 1, "The fraction of the way that it goes"),
          Parameter::toggle("symmetry", false, "Also solve the mirror image of the selection")},
         optimize,
         Writes::ActiveLayer}};
}

}  // namespace sinew
