#include <ranges>

#include "core/base/parallel.h"
#include "core/check/scan.h"
#include "core/rig/anatomy.h"
#include "core/solve/contacts.h"

namespace sinew {

// A skirt leaves the legs, and hair the shoulders. But a button, or a layer that lies close nearly everywhere, should
// stay on what is under it.
void flagParting(Scan& scan) {
    const State& state = scan.state;
    const Pieces& pieces = scan.pieces;
    if (pieces.size() < 2) return;
    const Contacts contacts(state.skin(), pieces, 0.015f * scan.size);
    const std::vector<BoneKind> kinds = kindsOfBones(*state.skeleton);
    const std::vector<glm::vec3>& normals = state.rig->bindNormals();
    const auto shouldStay = [&](VertexId point, bool isSmall) {
        const RowView row = state.weights[point];
        return !row.empty() && (isSmall || std::ranges::all_of(row, [&](const Influence& at) {
                                    return kinds[at.bone] <= BoneKind::Twist;
                                }));
    };
    const auto sizeOf = [&](VertexId point) { return pieces.bounds[pieces.of[point]].diagonal(); };
    std::vector<std::vector<Scan::Flag>> flags(pieces.size());
    parallelFor(pieces.size(), 1, [&](size_t piece) {
        const std::span<const VertexId> points = pieces.points[piece];
        const bool isSmall = sizeOf(points.front()) < 0.05f * scan.size;
        size_t touching = 0;
        for (const VertexId point : points) {
            if (!shouldStay(point, isSmall)) continue;
            const VertexId under = contacts.nearest(point, [&](VertexId other) {
                return sizeOf(other) > std::max(sizeOf(point), 0.05f * scan.size) &&
                       (isSmall || glm::dot(normals[other], normals[point]) > 0.7f) && shouldStay(other, isSmall);
            });
            if (under == kNone) continue;
            ++touching;
            if (largestDifference(state.weights[point], state.weights[under]) < 0.3f) continue;
            const PoseFit::Gap gap = scan.fit.gap(point, scan.sharesAt(point), scan.sharesAt(under));
            if (gap.worst > (isSmall ? 0.02f : 0.03f) * scan.size)
                flags[piece].push_back({ProblemKind::Parting, scan.areaOf(point), point, gap.worst, gap.worstPose});
        }
        const bool comesOff = isSmall && 5 * flags[piece].size() > 4 * touching && 4 * touching > points.size();
        const bool liesClose = !isSmall && 3 * touching > 2 * points.size() && flags[piece].size() >= 3;
        if (!comesOff && !liesClose) flags[piece].clear();
        if (!comesOff) return;
        for (const VertexId point : points)
            flags[piece].push_back(
                {ProblemKind::Parting, flags[piece].front().group, point, 0, flags[piece].front().pose});
    });
    for (const Scan::Flag& flag : flags | std::views::join) scan.flag(flag);
}

}  // namespace sinew
