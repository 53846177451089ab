#include "core/solve/dress/covers.h"

#include <ranges>

#include "core/base/parallel.h"
#include "core/rig/anatomy.h"

namespace sinew {
namespace {

// As parts of the character's size: 14 cm, 4 cm and 1 cm on a person.
constexpr float kFurthestCloth = 0.06f;
constexpr float kTightCloth = 0.017f;
constexpr float kThickestCloth = 0.004f;
constexpr float kClearOfItself = 2e-5f;
/// A garment hides at least this part of its own area.
constexpr float kLeastCovering = 0.15f;

}  // namespace

Covers::Covers(const SkinView& skin, const Pieces& pieces, uint32_t look, size_t mostSpots)
    : skin_(skin),
      pieces_(pieces),
      look_(look),
      size_(skin.assembly.boundsOfLook(look).diagonal()),
      meshes_(skin.assembly.partsOf(look)) {
    std::erase_if(meshes_, [&](MeshId mesh) { return !skin.skeleton.instances[mesh].skinned(); });
    const std::vector<bool> isCloth = findCloth();
    if (std::ranges::count(isCloth, true) < 2) return;

    std::vector<std::pair<Spot, float>> tried;
    size_t triangles = 0;
    for (const MeshId mesh : meshes_) triangles += skin.surface().trianglesOf(mesh).size();
    const auto stride = uint32_t(1 + 3 * triangles / 2 / mostSpots);
    for (const MeshId mesh : meshes_) {
        const Range range = skin.surface().trianglesOf(mesh);
        for (uint32_t triangle = range.begin; triangle < range.end; triangle += stride) {
            const Triangle points = skin.topology.pointsOf(skin.surface().triangles[triangle]);
            if (!isCloth[pieces.of[points[0]]]) continue;
            const float area = glm::length(facingOf(triangle, skin.rig.bindPositions)) / 4 * float(stride);
            tried.emplace_back(Spot{points, glm::vec3(1.0f / 3)}, area);
            for (int k = 0; k < 3; ++k) {
                if (skin.topology.trianglesAt[points[size_t(k)]].front() == triangle)
                    tried.emplace_back(Spot{points, glm::mat3(1)[k]},
                                       areaAt(skin, points[size_t(k)]) / 2 * float(stride));
            }
        }
    }
    const auto coveredBy = [&](const std::vector<bool>& isCover) {
        std::vector<std::optional<CoveredSpot>> found(tried.size());
        parallelFor(tried.size(), 256, [&](size_t i) { found[i] = coverOf(tried[i].first, isCover); });
        std::vector<CoveredSpot> spots;
        for (const auto& [spot, given] : std::views::zip(found, tried)) {
            if (spot) spots.emplace_back(*spot).area = given.second;
        }
        return spots;
    };
    // An arm that is a shell of its own reaches into the trunk, which does not make the trunk a garment.
    std::vector<float> covering(pieces.size());
    for (const auto& [spot, area] : tried) covering[pieces.of[spot.points[0]]] -= kLeastCovering * area;
    for (const CoveredSpot& spot : coveredBy(isCloth)) covering[pieces.of[spot.cloth.points[0]]] += spot.area;
    const std::vector<bool> isGarment(std::from_range,
                                      covering | std::views::transform([](float area) { return area > 0; }));
    if (std::ranges::contains(isGarment, true)) spots_ = coveredBy(isGarment);
}

/// By piece: it is large, and bends with the body. A plate, hair or an eye is no cloth, and no skin.
std::vector<bool> Covers::findCloth() const {
    std::vector<bool> isCloth(pieces_.size());
    if (pieces_.size() < 2) return isCloth;
    const std::vector<BoneKind> kinds = kindsOfBones(skin_.skeleton);
    for (uint32_t piece = 0; piece < pieces_.size(); ++piece) {
        const std::span<const VertexId> points = pieces_.points[piece];
        if (pieces_.bounds[piece].diagonal() < 0.1f * size_ ||
            !std::ranges::contains(meshes_, skin_.surface().meshOf(points.front())))
            continue;
        const RowView first = skin_.weights[points.front()];
        const bool bends = std::ranges::any_of(
            points, [&](VertexId point) { return largestDifference(first, skin_.weights[point]) > 0.1f; });
        const auto onBody = std::ranges::count_if(points, [&](VertexId point) {
            const RowView row = skin_.weights[point];
            const BoneKind kind =
                row.empty() ? BoneKind::Helper : kinds[std::ranges::max(row, {}, &Influence::weight).bone];
            return kind <= BoneKind::Twist && kind != BoneKind::Head;
        });
        const bool isHair = hasWord(skin_.skeleton.instances[skin_.surface().meshOf(points.front())].name,
                                    R"(\w*hair\w*|pony\w*|beard)");
        isCloth[piece] = bends && !isHair && 4 * size_t(onBody) > points.size();
    }
    return isCloth;
}

glm::vec3 Covers::facingOf(uint32_t triangle, std::span<const glm::vec3> positions) const {
    const auto [a, b, c] = skin_.surface().triangles[triangle];
    const glm::vec3 normal = glm::cross(positions[b] - positions[a], positions[c] - positions[a]);
    return skin_.rig.reflected[skin_.surface().meshOf(a)] ? -normal : normal;
}

std::optional<CoveredSpot> Covers::coverOf(const Spot& inner, const std::vector<bool>& isCloth) const {
    const Surface& surface = skin_.surface();
    const TriangleTree& tree = skin_.assembly.treeOf(look_);
    const glm::vec3 out = unitOr(inner.blend(skin_.rig.bindNormals()), {0, 1, 0});
    const Ray ray{inner.blend(skin_.rig.bindPositions) + kClearOfItself * size_ * out, out};
    const auto isLeft = [&](const SurfacePoint& hit) {
        return hit.found() && glm::dot(unitOr(facingOf(hit.triangle, skin_.rig.bindPositions), {}), out) > 0.3f;
    };
    const auto isOfCloth = [&](const SurfacePoint& hit) {
        return isCloth[pieces_.of[surface.triangles[hit.triangle][0]]];
    };
    SurfacePoint hit;
    float passed = 0;
    // Past other shells of the body, and the inner wall of thick cloth; but not into another limb's cloth.
    for (int walls = 0; walls < 4 && !(isLeft(hit) && isOfCloth(hit)); ++walls) {
        const bool isInCloth = hit.found() && isOfCloth(hit);
        hit = tree.firstHit({ray.at(passed), out},
                            isInCloth ? kThickestCloth * size_ : std::max(0.0f, kFurthestCloth * size_ - passed));
        if (!hit.found()) return std::nullopt;
        passed += hit.distance + kClearOfItself * size_;
    }
    if (!isLeft(hit)) return std::nullopt;
    const Spot cloth{skin_.topology.pointsOf(surface.triangles[hit.triangle]), hit.barycentric};
    const uint32_t piece = pieces_.of[cloth.points[0]];
    const auto isOfThisLook = [&](const Spot& spot) {
        return skin_.assembly.lookOf(surface.meshOf(spot.points[0])) == look_;
    };
    const auto isHem = [&](VertexId point) { return skin_.topology.onOpenBorder(surface, point); };
    if (!isCloth[piece] || piece == pieces_.of[inner.points[0]] || !(isOfThisLook(inner) || isOfThisLook(cloth)) ||
        isHem(cloth.nearest()))
        return std::nullopt;
    const bool isClose = passed < kTightCloth * size_;
    const bool movesAlike = totalDifference(skin_.sharesAt(inner.nearest()), skin_.sharesAt(cloth.nearest())) < 1;
    return CoveredSpot{inner, cloth, passed, 0, isClose, isClose && movesAlike};
}

std::vector<float> Covers::depthsIn(const EvaluatedPose& pose, const Weights& weights) const {
    const Surface& surface = skin_.surface();
    std::vector<glm::vec3> positions(surface.vertexCount());
    std::vector<glm::vec3> normals(surface.vertexCount(), glm::vec3(0));
    std::vector<uint32_t> used;
    for (const MeshId mesh : meshes_) {
        pose.skin(mesh, surface.meshes[mesh].vertices, weights, &positions[surface.meshes[mesh].vertices.begin]);
        used.append_range(std::views::iota(surface.trianglesOf(mesh).begin, surface.trianglesOf(mesh).end));
    }
    for (const uint32_t triangle : used) {
        const glm::vec3 facing = facingOf(triangle, positions);
        for (const VertexId point : skin_.topology.pointsOf(surface.triangles[triangle])) normals[point] += facing;
    }
    const TriangleTree tree(positions, surface.triangles, std::move(used));
    std::vector<float> depths(spots_.size());
    parallelFor(spots_.size(), 1024, [&](size_t i) {
        const glm::vec3 at = spots_[i].inner.blend(positions);
        const glm::vec3 out = unitOr(spots_[i].inner.blend(normals), {0, 1, 0});
        const auto isLeft = [&](const SurfacePoint& hit, glm::vec3 way) {
            return glm::dot(facingOf(hit.triangle, positions), way) > 0;
        };
        const SurfacePoint under =
            tree.firstHit({at - kClearOfItself * size_ * out, -out}, 0.7f * kFurthestCloth * size_);
        if (!under.found() || isLeft(under, -out) ||
            pieces_.of[surface.triangles[under.triangle][0]] != pieces_.of[spots_[i].cloth.points[0]])
            return;
        // In a fold, it is inside the limb that it is pressed against.
        const SurfacePoint over = tree.firstHit({at + kClearOfItself * size_ * out, out}, kInfinity);
        if (!over.found() || !isLeft(over, out)) depths[i] = under.distance;
    });
    return depths;
}

}  // namespace sinew
