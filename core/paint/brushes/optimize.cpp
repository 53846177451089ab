#include "core/paint/brushes/catalogue.h"
#include "core/solve/optimize/solver.h"

namespace sinew {
namespace {

void optimizeDab(EditTarget& target, const Training& training, std::span<const WeightedPoint> dab) {
    std::vector<VertexId> points(dab.size());
    std::ranges::transform(dab, points.begin(), &WeightedPoint::point);
    std::ranges::sort(points);
    Progress unwatched;
    const std::vector<Row> rows =
        optimizeShares(target.skin(), target.rule(), training, points, Effort::Dab, unwatched);
    target.rewrite(dab, [&](const WeightedPoint& at, Row& row) {
        const Row& solved = rows[size_t(std::ranges::lower_bound(points, at.point) - points.begin())];
        return solved.empty() ? BlockReason::None : target.rule().replace(at.point, row, solved, at.amount);
    });
}

}  // namespace

BrushType optimizeBrush() {
    return {
        .name = "optimize",
        .label = "Optimize Brush",
        .help = "Brush stretching and creasing away, over all poses",
        .piles = true,
        .allBones = true,
        .writerFor = [](EditTarget& target) -> DabWriter {
            return [&target,
                    training = std::make_shared<const Training>(target.state())](std::span<const WeightedPoint> dab) {
                optimizeDab(target, *training, dab);
                return std::vector<std::string>();
            };
        },
    };
}

}  // namespace sinew
