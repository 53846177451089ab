#include "core/solve/bind/bone_heat.h"

#include <map>

#include "core/base/parallel.h"
#include "core/solve/bind/bone_segments.h"
#include "core/solve/diffusion.h"

namespace sinew {
namespace {

/// The distance to a bone, as a rigger would judge it. A thick bone is close to all its own skin, which keeps a
/// skull from the joints of the face. Skin past a bone's end, or that has the bone in front of it, is further off.
float remotenessOf(const Segment& segment, glm::vec3 position, glm::vec3 normal) {
    const glm::vec3 offset = position - segment.nearestTo(position);
    const float distance = glm::length(offset);
    const float facing = distance > 0 ? glm::dot(offset, normal) / distance : 1;
    const float pastEnd = std::abs(glm::dot(offset, unitOr(segment.to - segment.from, {})));
    return (distance + 0.75f * pastEnd - std::min(0.7f * segment.girth, 0.9f * distance)) * (4 - 3 * facing);
}

struct Heat {
    Row bones;
    float distance = kInfinity;
    bool seen = false;
};

class Heater {
public:
    Heater(const SkinView& skin, uint32_t look, std::span<const BoneId> bones, std::span<const uint32_t> shellOf)
        : skin_(skin),
          segments_(segmentsOf(skin, look, bones)),
          shellOf_(shellOf),
          tree_(skin.assembly.treeOf(look)),
          size_(skin.assembly.boundsOfLook(look).diagonal()) {}

    float size() const { return size_; }

    Heat at(VertexId point, std::vector<std::pair<float, uint32_t>>& scratch) const {
        const glm::vec3 position = skin_.rig.bindPositions[point];
        scratch.clear();
        const glm::vec3 normal = skin_.rig.bindNormals()[point];
        for (uint32_t i = 0; i < segments_.size(); ++i)
            scratch.emplace_back(remotenessOf(segments_[i], position, normal), i);
        constexpr ptrdiff_t kMaxTried = 6;
        const ptrdiff_t tried = std::min(kMaxTried, std::ssize(scratch));
        std::ranges::partial_sort(scratch, scratch.begin() + tried);

        Heat heat;
        float best = 2.5f * scratch.front().first;
        for (const auto& [remoteness, index] : std::span(scratch).first(size_t(tried))) {
            if (remoteness > best) break;
            const glm::vec3 nearest = segments_[index].nearestTo(position);
            if (!sees(point, nearest)) continue;
            weightOf(heat.bones, segments_[index].bone) = 1;
            heat.distance = std::min(heat.distance, glm::distance(nearest, position));
            heat.seen = true;
            // Bones that meet at a joint are equally near to the outside of its bend.
            best = std::min(best, remoteness * 1.0001f);
        }
        if (const Segment& first = segments_[scratch.front().second]; !heat.seen)
            heat = {{{first.bone, 1}}, glm::distance(first.nearestTo(position), position)};
        normalize(heat.bones);
        return heat;
    }

private:
    /// Only the point's own shell can block the view: clothes have the body between them and their bones.
    bool sees(VertexId point, glm::vec3 target) const {
        const glm::vec3 position = skin_.rig.bindPositions[point];
        const Ray ray{position, unitOr(target - position, {0, 1, 0})};
        const float length = glm::distance(position, target);
        float travelled = 1e-4f * size_;
        for (int layer = 0; layer < 8 && travelled < length; ++layer) {
            const SurfacePoint hit = tree_.firstHit({ray.at(travelled), ray.direction}, length - travelled);
            if (!hit.found()) break;
            if (shellOf_[skin_.topology.pointOf[skin_.surface().triangles[hit.triangle][0]]] == shellOf_[point])
                return false;
            travelled += hit.distance + 1e-4f * size_;
        }
        return true;
    }

    SkinView skin_;
    std::vector<Segment> segments_;
    std::span<const uint32_t> shellOf_;
    const TriangleTree& tree_;
    float size_;
};

struct Pieces {
    std::vector<uint32_t> of;  // By point.
    std::vector<Box> bounds;
};

Pieces findShells(const SkinView& skin) {
    std::vector<VertexId> points;
    for (VertexId vertex = 0; vertex < skin.weights.size(); ++vertex) {
        if (skin.topology.isPoint(vertex)) points.push_back(vertex);
    }
    const Grouped<uint32_t> pieces = piecesOf(skin.topology, points);
    Pieces shells{std::vector<uint32_t>(skin.weights.size()), std::vector<Box>(pieces.size())};
    for (uint32_t piece = 0; piece < pieces.size(); ++piece) {
        for (const uint32_t i : pieces[piece]) {
            shells.of[points[i]] = piece;
            shells.bounds[piece].add(skin.rig.bindPositions[points[i]]);
        }
    }
    return shells;
}

/// Buttons, teeth and buckles should ride on the body, not bend with it.
void stiffenSmallShells(const Pieces& shells, std::span<const VertexId> points, std::span<const float> sizes,
                        std::vector<Row>& rows) {
    std::map<uint32_t, Row> means;
    for (size_t i = 0; i < points.size(); ++i) {
        if (shells.bounds[shells.of[points[i]]].diagonal() < 0.04f * sizes[i])
            addScaled(means[shells.of[points[i]]], rows[i], 1);
    }
    for (auto& [shell, mean] : means) normalize(mean);
    for (size_t i = 0; i < points.size(); ++i) {
        if (const auto mean = means.find(shells.of[points[i]]); mean != means.end()) rows[i] = mean->second;
    }
}

}  // namespace

std::vector<Row> boneHeat(const SkinView& skin, std::span<const VertexId> points, const Grouped<BoneId>& bones,
                          Progress& progress) {
    const Pieces shells = findShells(skin);
    const auto byLook = Grouped<uint32_t>::collect(skin.assembly.lookCount(), [&](auto emit) {
        for (uint32_t i = 0; i < points.size(); ++i) emit(skin.assembly.lookOf(skin.surface().meshOf(points[i])), i);
    });
    std::vector<Row> toward(points.size());
    std::vector<float> pull(points.size());
    std::vector<float> sizes(points.size());
    for (uint32_t look = 0; look < byLook.size(); ++look) {
        if (byLook[look].empty()) continue;
        const Heater heater(skin, look, bones[skin.assembly.characterOfLook(look)], shells.of);
        parallelRanges(byLook[look].size(), 256, [&](size_t begin, size_t end) {
            progress.reach(0.1f);
            std::vector<std::pair<float, uint32_t>> scratch;
            for (const uint32_t i : byLook[look].subspan(begin, end - begin)) {
                Heat heat = heater.at(points[i], scratch);
                // A trace of heat from an unseen bone decides nothing where any is seen, and keeps an island solvable.
                pull[i] = (heat.seen ? 3 : 1e-3f) / std::pow(std::max(heat.distance, 1e-3f * heater.size()), 2.0f);
                toward[i] = std::move(heat.bones);
                sizes[i] = heater.size();
            }
        });
    }
    std::vector<Row> rows =
        diffuse(skin, {points, [&](VertexId point) { return skin.sharesAt(point); }, 0, pull, toward}, progress);
    for (size_t i = 0; i < rows.size(); ++i) {
        // Heat reaches everywhere. Its faint tails fade out here, instead of being cut off at the influence limit.
        constexpr float kFaint = 0.05f;
        for (Influence& share : rows[i]) share.weight = std::min(share.weight, 2 * (share.weight - kFaint));
        dropZeros(rows[i]);
        if (rows[i].empty()) rows[i] = std::move(toward[i]);
        normalize(rows[i]);
    }
    stiffenSmallShells(shells, points, sizes, rows);
    return rows;
}

}  // namespace sinew
