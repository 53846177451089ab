#include "core/solve/dress/finishing.h"

#include <ranges>

#include "core/base/parallel.h"
#include "core/solve/diffusion.h"
#include "core/solve/pieces.h"

namespace sinew {
namespace {

/// The taken points in their pieces, and the triangles that lie wholly among them.
class TakenSurface {
public:
    TakenSurface(const SkinView& skin, const TakenRows& taken)
        : pieces(piecesOf(skin.topology, taken.points)),
          skin_(skin),
          taken_(taken),
          indexOf_(skin.weights.size(), kNone) {
        for (uint32_t i = 0; i < taken.points.size(); ++i) indexOf_[taken.points[i]] = i;
        for (size_t piece = 0; piece < pieces.size(); ++piece) {
            Box& box = bounds.emplace_back();
            for (const uint32_t i : pieces[piece]) box.add(skin.rig.bindPositions[taken.points[i]]);
        }
    }

    bool isSmall(size_t piece) const { return bounds[piece].diagonal() < 0.04f * taken_.bodySize; }
    bool isWhole(size_t piece) const {
        return std::ranges::all_of(pieces[piece], [&](uint32_t i) {
            return std::ranges::none_of(skin_.topology.neighbours[taken_.points[i]],
                                        [&](VertexId other) { return indexOf_[other] == kNone; });
        });
    }

    /// Of the large pieces, among the triangles whose corners all `count`.
    TriangleTree treeOf(const std::function<bool(uint32_t)>& count) const {
        std::vector<uint32_t> used;
        for (size_t piece = 0; piece < pieces.size(); ++piece) {
            for (const uint32_t i : isSmall(piece) ? std::span<const uint32_t>() : pieces[piece]) {
                for (const uint32_t triangle : skin_.topology.trianglesAt[taken_.points[i]]) {
                    const Triangle corners = cornersOf(triangle);
                    if (corners[0] == i &&
                        std::ranges::all_of(corners, [&](uint32_t k) { return k != kNone && count(k); }))
                        used.push_back(triangle);
                }
            }
        }
        return skin_.rig.treeOfTriangles(std::move(used));
    }

    /// Empty for a place on an outfit that is never worn with `point`.
    Row rowAt(const SurfacePoint& place, VertexId point) const {
        Row row;
        const Surface& surface = skin_.surface();
        if (!place.found() || !skin_.assembly.areWornTogether(surface.meshOf(point),
                                                              surface.meshOf(surface.triangles[place.triangle][0])))
            return row;
        for (int k = 0; k < 3; ++k)
            addScaled(row, taken_.rows[cornersOf(place.triangle)[size_t(k)]], place.snapped()[k]);
        dropZeros(row);
        return row;
    }

    Triangle cornersOf(uint32_t triangle) const {
        const auto [a, b, c] = skin_.topology.pointsOf(skin_.surface().triangles[triangle]);
        return {indexOf_[a], indexOf_[b], indexOf_[c]};
    }

    Grouped<uint32_t> pieces;
    std::vector<Box> bounds;

private:
    SkinView skin_;
    const TakenRows& taken_;
    std::vector<uint32_t> indexOf_;
};

}  // namespace

void tieLinings(const SkinView& skin, const TakenRows& taken) {
    const TakenSurface surface(skin, taken);
    const TriangleTree shells = surface.treeOf([&](uint32_t i) { return !taken.facesBody[i]; });
    const float thickest = 0.008f * taken.bodySize;
    std::vector<Row> tied(taken.points.size());
    parallelFor(tied.size(), 256, [&](size_t i) {
        const VertexId point = taken.points[i];
        const glm::vec3 outward = skin.rig.bindNormals()[point] * (taken.facesBody[i] ? -1.0f : 1.0f);
        const glm::vec3 start =
            skin.rig.bindPositions[point] + (taken.facesBody[i] ? -0.01f : 0.01f) * thickest * outward;
        const SurfacePoint over = shells.firstHit({start, unitOr(outward, {0, 1, 0})}, thickest);
        if (over.found() && !std::ranges::contains(surface.cornersOf(over.triangle), i))
            tied[i] = surface.rowAt(over, point);
    });
    // Trousers come near a skirt too, but only here and there.
    for (size_t piece = 0; piece < surface.pieces.size(); ++piece) {
        for (const bool facesBody : {true, false}) {
            auto side =
                surface.pieces[piece] | std::views::filter([&](uint32_t i) { return taken.facesBody[i] == facesBody; });
            const auto covered = std::ranges::count_if(side, [&](uint32_t i) { return !tied[i].empty(); });
            if (10 * covered < (facesBody ? 5 : 8) * std::ranges::distance(side)) continue;
            for (const uint32_t i : side) {
                if (!tied[i].empty()) taken.rows[i] = tied[i];
            }
        }
    }
}

void stiffenTrimmings(const SkinView& skin, const TakenRows& taken) {
    const TakenSurface surface(skin, taken);
    const TriangleTree cloth = surface.treeOf([](uint32_t) { return true; });
    for (size_t piece = 0; piece < surface.pieces.size(); ++piece) {
        if (!surface.isSmall(piece) || !surface.isWhole(piece)) continue;
        const std::span<const uint32_t> members = surface.pieces[piece];
        Row mean;
        for (const uint32_t i : members) addScaled(mean, taken.rows[i], areaAt(skin, taken.points[i]) + 1e-12f);
        normalize(mean);
        // The finger of a glove is small too, but spans joints.
        if (std::ranges::any_of(members, [&](uint32_t i) { return largestDifference(taken.rows[i], mean) > 0.55f; }))
            continue;
        const Box& box = surface.bounds[piece];
        const Row under =
            surface.rowAt(cloth.closest(box.centre(), {}, 0.5f * box.diagonal() + 0.004f * taken.bodySize),
                          taken.points[members.front()]);
        for (const uint32_t i : members)
            taken.rows[i] = under.empty() || largestDifference(under, mean) > 0.6f ? mean : under;
    }
}

void limitSmoothly(Row& row, size_t limit) {
    if (row.size() <= limit) return;
    keepStrongest(row, limit + 1);
    const Row kept = row;
    // The weakest that stays fades out as the next one catches up with it. The strong ones hardly change.
    const float next = std::ranges::min(row, {}, &Influence::weight).weight;
    for (Influence& influence : row) influence.weight -= next * (next / influence.weight);
    std::erase_if(row, [](const Influence& influence) { return influence.weight < 1e-5f; });
    if (row.empty()) row = kept;
    keepStrongest(row, limit);
    normalize(row);
}

}  // namespace sinew
