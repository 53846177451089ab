#include "core/solve/donor.h"

#include <ranges>

#include "core/base/phrase.h"
#include "core/rig/renumbering.h"

namespace sinew {
namespace {

std::vector<glm::vec3> inFileOrder(const Rig& rig, uint32_t mesh) {
    std::vector<glm::vec3> positions(rig.surface.meshes[mesh].vertices.size());
    for (uint32_t number = 0; number < positions.size(); ++number)
        positions[number] = rig.bindPositions[rig.surface.vertexOf(mesh, number)];
    return positions;
}

}  // namespace

uint32_t Donor::twinOf(const State& state, uint32_t mesh, bool byCountAlone) const {
    uint32_t twin = kNone;
    for (const uint32_t candidate : meshes_) {
        if (from_.surface().meshes[candidate].vertices.size() != state.surface().meshes[mesh].vertices.size()) continue;
        if (!byCountAlone && from_.surface().numberingChecksum(candidate) != state.surface().numberingChecksum(mesh))
            continue;
        if (!byCountAlone && isReordered(inFileOrder(*from_.rig, candidate), inFileOrder(*state.rig, mesh))) continue;
        // Two eyes or two buttons have the same polygons, and only the name or the place tells them apart.
        if (from_.skeleton->instances[candidate].name == state.skeleton->instances[mesh].name) return candidate;
        const glm::vec3 offset = from_.rig->bindPositions[from_.surface().vertexOf(candidate, 0)] -
                                 state.rig->bindPositions[state.surface().vertexOf(mesh, 0)];
        if (byCountAlone || meshes_.size() == 1 || glm::length(offset) < 1e-3f * state.rig->bindBounds.diagonal())
            twin = candidate;
    }
    return twin;
}

Donor::Match Donor::closest(glm::vec3 position, glm::vec3 normal) const {
    const SurfacePoint nearest = tree().closest(position, normal, kInfinity);
    if (!nearest.found()) return {};
    Match match{.distance = nearest.distance};
    glm::vec3 facing(0);
    for (int k = 0; k < 3; ++k) {
        const VertexId corner = from_.surface().triangles[nearest.triangle][k];
        addMapped(corner, nearest.snapped()[k], match.shares);
        facing += from_.rig->bindNormals()[corner] * nearest.barycentric[k];
    }
    normalize(match.shares);
    match.cosine = glm::dot(unitOr(facing, {}), normal);
    return match;
}

std::optional<std::string> Donor::whyUnfit(const State& state, std::span<const glm::vec3> positions,
                                           float tolerance) const {
    float tried = 0;
    float near = 0;
    for (size_t i = 0; i < positions.size(); i += 1 + positions.size() / 1000, ++tried)
        near += tree().closest(positions[i], {}, tolerance).found() ? 1 : 0;
    const std::optional<Misfit> skeletons =
        from_.rig == state.rig ? std::nullopt : misfitOfSkeletons(from_.skin(), bones_, *state.skeleton, tolerance);
    std::optional<std::string> cause = skeletons ? skeletons->cause(tolerance) : std::nullopt;
    // A skirt or a cape is rightly far from its body. But where the bones disagree too, the far part is a limb.
    if (near >= (cause ? 0.9f : 0.33f) * tried) return std::nullopt;

    Box bounds;
    for (const uint32_t mesh : meshes_) bounds.add(boundsOf(from_.rig->bindPositionsOf(mesh)));
    if (!cause) cause = misfitOfBounds(bounds, boundsOf(positions)).cause(tolerance);
    return phrase("only %1% of its vertices are near the source. The likely cause is %2",
                  std::to_string(int(100 * near / tried)), cause.value_or(""));
}

const TriangleTree& Donor::tree() const {
    return tree_.get([&] {
        std::vector<uint32_t> used;
        for (const uint32_t mesh : meshes_) {
            const Range triangles = from_.surface().trianglesOf(mesh);
            used.append_range(std::views::iota(triangles.begin, triangles.end));
        }
        return TriangleTree(from_.rig->bindPositions, from_.surface().triangles, std::move(used));
    });
}

void Donor::addMapped(VertexId vertex, float factor, Row& row) const {
    const float sum = from_.rules.deformingSum(from_.weights[vertex]);
    for (const auto& [bone, weight] : from_.weights[vertex]) {
        if (factor > 0 && from_.rules.bones[bone].deforms && bones_[bone] != kNone)
            weightOf(row, bones_[bone]) += factor * weight / sum;
    }
}

}  // namespace sinew
