#include "core/solve/donor.h"

#include <ranges>

#include "core/base/phrase.h"
#include "core/deform/bind_places.h"
#include "core/rig/anatomy.h"
#include "core/rig/renumbering.h"

namespace sinew {

uint32_t Donor::twinOf(const State& state, MeshId mesh, bool byCountAlone) const {
    uint32_t twin = kNone;
    for (const uint32_t candidate : meshes_) {
        if (from_.surface().meshes[candidate].vertices.size() != state.surface().meshes[mesh].vertices.size()) continue;
        if (!byCountAlone && from_.surface().numberingChecksum(candidate) != state.surface().numberingChecksum(mesh))
            continue;
        if (!byCountAlone && isReordered(from_.surface().inFileOrder(candidate, from_.rig->bindPositions),
                                         state.surface().inFileOrder(mesh, state.rig->bindPositions)))
            continue;
        // Two eyes or two buttons have the same polygons, and only the name or the place tells them apart.
        if (from_.skeleton->instances[candidate].name == state.skeleton->instances[mesh].name) return candidate;
        const glm::vec3 offset = from_.rig->bindPositions[from_.surface().vertexOf(candidate, 0)] -
                                 state.rig->bindPositions[state.surface().vertexOf(mesh, 0)];
        if (byCountAlone || meshes_.size() == 1 || glm::length(offset) < 1e-3f * state.rig->bindBounds.diagonal())
            twin = candidate;
    }
    return twin;
}

Donor Donor::movedBy(std::span<const glm::mat4> motions) const {
    Donor moved = *this;
    if (motions.empty()) return moved;
    moved.shape_ = sinew::movedBy(from_.skin(), meshes_, motions);
    moved.size_ = size() * evenScaleOf(motions.front());
    return moved;
}

const BodyFitter& Donor::fitter() const {
    return fitter_.get([&] { return BodyFitter(from_.skin(), meshes_); });
}

Donor::Match Donor::closest(glm::vec3 position, glm::vec3 normal, float maxDistance) const {
    return matchAt(tree().closest(position, normal, maxDistance), normal);
}

float Donor::shareInFile(VertexId vertex, BoneId bone) const {
    float share = 0;
    for (const auto& [own, weight] : from_.inFile[vertex])
        share += bones_[own] == bone ? weight / sumOf(from_.inFile[vertex]) : 0;
    return share;
}

Donor::Match Donor::closestOn(BoneId bone, glm::vec3 position, glm::vec3 normal, float maxDistance) const {
    const auto& trees = treesByBone_.get([&] { return std::vector<Lazy<TriangleTree>>(bones_.size()); });
    const TriangleTree& onBone = trees[bone].get([&] {
        const auto isOnBone = [&](VertexId corner) { return shareInFile(corner, bone) > 0.4f; };
        std::vector<uint32_t> used;
        for (const MeshId mesh : meshes_) {
            const Range range = from_.surface().trianglesOf(mesh);
            for (uint32_t triangle = range.begin; triangle < range.end; ++triangle) {
                if (std::ranges::all_of(from_.surface().triangles[triangle], isOnBone)) used.push_back(triangle);
            }
        }
        return shape_->treeOfTriangles(std::move(used));
    });
    return matchAt(onBone.closest(position, normal, maxDistance), normal);
}

Donor::Match Donor::matchAt(const SurfacePoint& nearest, glm::vec3 normal) const {
    if (!nearest.found()) return {};
    Match match{.distance = nearest.distance};
    glm::vec3 facing(0);
    for (int k = 0; k < 3; ++k) {
        const VertexId corner = from_.surface().triangles[nearest.triangle][k];
        addMapped(corner, nearest.snapped()[k], match.shares);
        if (nearest.barycentric[k] > 0.33f && (match.nearest == kNone || nearest.barycentric[k] > 0.5f))
            match.nearest = corner;
        facing += shape_->bindNormals()[corner] * nearest.barycentric[k];
    }
    normalize(match.shares);
    match.cosine = glm::dot(unitOr(facing, {}), normal);
    return match;
}

std::optional<std::string> Donor::whyUnfit(const State& state, std::span<const VertexId> vertices,
                                           Tolerance tolerance) const {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    for (const VertexId vertex : vertices | std::views::stride(1 + vertices.size() / 400)) {
        positions.push_back(state.rig->bindPositions[vertex]);
        normals.push_back(state.rig->bindNormals()[vertex]);
    }
    const auto partMatched = [&](const Misfit& undone, float cosine) {
        size_t count = 0;
        for (const auto& [position, normal] : std::views::zip(positions, normals)) {
            // The search counts a surface that faces the other way as over twice as far.
            const Match match = closest(position * undone.sizeRatio + undone.offset, normal, 3 * tolerance.distance);
            count += match.distance <= tolerance.distance && std::abs(match.cosine) >= cosine ? 1 : 0;
        }
        return float(count) / float(positions.size());
    };
    const float matched = partMatched({}, tolerance.cosine);
    if (matched >= 0.9f) return std::nullopt;
    const float near = partMatched({}, 0);
    const auto because = [&](const std::string& cause) {
        return phrase("only %1% of its vertices match the source. The likely cause is %2",
                      std::to_string(int(100 * matched)), cause);
    };

    // A skirt or a cape is rightly far from its body. But where the bones disagree too, the far part is a limb.
    const auto skeletons = from_.rig == state.rig || shape_ != from_.rig
                               ? std::nullopt
                               : misfitOfSkeletons(from_.skin(), bones_, *state.skeleton, tolerance.distance);
    if (const auto cause = skeletons ? skeletons->cause(tolerance.distance) : std::nullopt;
        cause && (near < 0.9f || matched < 0.5f))
        return because(*cause);
    if (matched >= 0.5f) return std::nullopt;

    // A buckle or a pouch stands off the body and faces every way, and would match better if it were sunk into it.
    Box bounds;
    for (const MeshId mesh : meshes_) bounds.add(shape_->meshBounds[mesh]);
    if (near > 0 && boundsOf(positions).diagonal() < 0.25f * bounds.diagonal()) return std::nullopt;

    // Or it would match much better at another size or place.
    std::vector<Misfit> guesses{{.offset = slideOnto(positions)},
                                {bounds.diagonal() / std::max(boundsOf(positions).diagonal(), 1e-9f)}};
    for (const float unit : {10.0f, 39.37f, 100.0f, 1000.0f})
        guesses.append_range(std::array{Misfit{unit}, Misfit{1 / unit}});
    for (int step = -10; step <= 10; ++step) guesses.push_back({std::pow(1.025f, float(step))});
    const Misfit best =
        std::ranges::max(guesses, {}, [&](const Misfit& guess) { return partMatched(guess, tolerance.cosine); });
    if (const auto cause = best.cause(0, 1);
        cause && partMatched(best, tolerance.cosine) > std::max(0.75f, 2 * matched))
        return because(*cause);
    if (near >= 0.33f) return std::nullopt;
    const glm::vec3 middle = boundsOf(positions).centre();
    return because(
        Misfit{.offset = bounds.distanceTo(middle) > 0 ? bounds.centre() - middle : glm::vec3(0), .bonesOutOfPlace = 1}
            .cause(0)
            .value());
}

float Donor::partCutAwayUnder(const Rig& rig, std::span<const VertexId> vertices) const {
    const Skeleton& skeleton = *from_.skeleton;
    const std::vector<BodyPart> parts = bodyPartsOf(skeleton);
    std::vector<std::pair<glm::vec3, glm::vec3>> limbs;
    for (BoneId bone = 0; bone < parts.size(); ++bone) {
        if (parts[bone] != BodyPart::Unknown && !from_.skeleton->bones[bone].isStill)
            limbs.emplace_back(skeleton.bindHead(bone), skeleton.bindTail(bone));
    }
    const auto some = vertices | std::views::stride(1 + vertices.size() / 400);
    const auto bare = std::ranges::count_if(some, [&](VertexId vertex) {
        const glm::vec3 at = rig.bindPositions[vertex];
        float nearest = kInfinity;
        for (const auto& [head, tail] : limbs) nearest = std::min(nearest, distanceToSegment(at, head, tail));
        return nearest < 0.08f * size() && !tree().closest(at, {}, nearest).found();
    });
    return float(bare) / float(some.size());
}

glm::vec3 Donor::slideOnto(std::span<const glm::vec3> positions) const {
    constexpr int kSteps = 40;
    glm::vec3 offset(0);
    for (int step = 0; step < kSteps; ++step) {
        glm::vec3 pull(0);
        for (const glm::vec3& position : positions) {
            const SurfacePoint nearest = tree().closest(position + offset, {}, kInfinity);
            if (!nearest.found()) return offset;
            const auto [a, b, c] = from_.surface().triangles[nearest.triangle];
            const std::vector<glm::vec3>& at = shape_->bindPositions;
            pull += glm::mat3(at[a], at[b], at[c]) * nearest.barycentric - position - offset;
        }
        // Most points pull across the way, so the mean falls short.
        offset += 1.5f * pull / float(positions.size());
    }
    return offset;
}

const TriangleTree& Donor::tree() const {
    return tree_.get([&] { return shape_->treeOfMeshes(meshes_); });
}

void Donor::addMapped(VertexId vertex, float factor, Row& row) const {
    const float sum = from_.rules.deformingSum(from_.weights[vertex]);
    for (const auto& [bone, weight] : from_.weights[vertex]) {
        if (factor > 0 && from_.rules.bones[bone].deforms && bones_[bone] != kNone)
            weightOf(row, bones_[bone]) += factor * weight / sum;
    }
}

}  // namespace sinew
