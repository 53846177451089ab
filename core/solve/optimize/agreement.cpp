#include "core/solve/optimize/agreement.h"

#include "core/base/parallel.h"
#include "core/state/copies.h"

namespace sinew {
namespace {

Row meanOfRows(const SkinView& skin, Row sum) {
    keepStrongest(sum, skin.rules.influenceLimit);
    normalize(sum);
    return sum;
}

}  // namespace

void keepSymmetric(const SkinView& skin, std::span<const VertexId> points, std::vector<Row>& rows) {
    const Mirror& mirror = skin.assembly.mirror();
    const std::vector<BoneId> partners = oppositeBones(skin, mirror);
    const auto mirrored = [&](RowView row) {
        Row image;
        for (const auto& [bone, share] : row) weightOf(image, partners[bone]) = share;
        return image;
    };
    const std::vector<Row> solved = rows;
    parallelFor(points.size(), 256, [&](size_t i) {
        const Mirror::Image& image = mirror.imageOf(points[i]);
        const int corner = image.barycentric.x > 0.9f ? 0 : image.barycentric.y > 0.9f ? 1 : 2;
        if (!image.found() || image.barycentric[corner] <= 0.9f) return;
        const VertexId twin = skin.topology.pointOf[image.corners[size_t(corner)]];
        const auto j = size_t(std::ranges::lower_bound(points, twin) - points.begin());
        if (j == points.size() || points[j] != twin || (solved[i].empty() && solved[j].empty())) return;
        const Row own = skin.sharesAt(points[i]);
        const Row theirs = mirrored(skin.sharesAt(twin));
        if (largestDifference(own, theirs) > 2 * kSeamRounding) return;
        Row sum = solved[i].empty() ? own : solved[i];
        addScaled(sum, solved[j].empty() ? theirs : mirrored(solved[j]), 1);
        // On the centre line, a bone must not go without its partner.
        while (i == j && sum.size() > std::max(skin.rules.influenceLimit, 2U)) {
            const BoneId weakest = std::ranges::min(sum, {}, &Influence::weight).bone;
            std::erase_if(sum, [&](const Influence& at) { return at.bone == weakest || at.bone == partners[weakest]; });
        }
        rows[i] = meanOfRows(skin, std::move(sum));
    });
}

void keepTouching(const SkinView& skin, std::span<const VertexId> points, std::vector<Row>& rows) {
    constexpr size_t kMaxGroups = 64;
    std::map<VertexId, std::vector<std::vector<size_t>>> groupsAt;
    for (size_t i = 0; i < points.size(); ++i) {
        const VertexId place = skin.rig.coincident[points[i]];
        if (place == points[i]) continue;
        auto& groups = groupsAt[place];
        if (const auto first = std::ranges::lower_bound(points, place); groups.empty() && *first == place)
            groups.push_back({size_t(first - points.begin())});
        const auto alike = std::ranges::find_if(groups, [&](const std::vector<size_t>& group) {
            const VertexId other = points[group.front()];
            return largestDifference(skin.weights[other], skin.weights[points[i]]) <= 5 * kSeamRounding &&
                   skin.assembly.areWornTogether(skin.surface().meshOf(other), skin.surface().meshOf(points[i]));
        });
        if (alike != groups.end()) {
            alike->push_back(i);
        } else if (groups.size() < kMaxGroups) {
            groups.push_back({i});
        }
    }
    for (const auto& [place, groups] : groupsAt) {
        for (const std::vector<size_t>& group : groups) {
            // One that was left, as on a rigid piece, holds the others.
            const bool isHeld = std::ranges::any_of(group, [&](size_t i) { return rows[i].empty(); });
            Row sum;
            for (const size_t i : group) addScaled(sum, rows[i], 1);
            for (const size_t i : group) rows[i] = isHeld ? Row() : meanOfRows(skin, sum);
        }
    }
}

}  // namespace sinew
