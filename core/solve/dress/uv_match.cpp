#include "core/solve/dress/uv_match.h"

#include <ranges>

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/phrase.h"

namespace sinew {
namespace {

constexpr float kSameUv = 0.004f;

std::span<const Patch> patchesOf(const Surface& surface, MeshId mesh) {
    return std::span(surface.patches).subspan(surface.meshes[mesh].patches.begin, surface.meshes[mesh].patches.size());
}

/// In the order of their first use.
std::vector<uint32_t> materialsOf(const Surface& surface, MeshId mesh) {
    std::vector<uint32_t> materials;
    for (const Patch& patch : patchesOf(surface, mesh)) {
        if (!std::ranges::contains(materials, patch.material)) materials.push_back(patch.material);
    }
    return materials;
}

/// A mesh's triangles laid out by their UVs. A slight height, from the material and from the place on the body, parts
/// those that share a UV.
struct Layout {
    Layout(const Rig& rig, MeshId mesh, bool byMaterial) {
        const Surface& surface = rig.surface;
        const Box& box = rig.meshBounds[mesh];
        const glm::vec3 sides = glm::max(box.high - box.low, 1e-9f);
        const std::vector<uint32_t> materials = materialsOf(surface, mesh);
        for (const Patch& patch : patchesOf(surface, mesh)) {
            const auto level = float(byMaterial ? std::ranges::find(materials, patch.material) - materials.begin() : 0);
            for (uint32_t triangle = patch.triangles.begin; triangle < patch.triangles.end; ++triangle) {
                const auto first = uint32_t(places.size());
                triangles.push_back({first, first + 1, first + 2});
                for (const uint32_t index : surface.cornerTriangles[triangle]) {
                    const Corner& corner = surface.corners[index];
                    const glm::vec3 part = (rig.bindPositions[corner.vertex] - box.low) / sides;
                    places.emplace_back(corner.uv, level + 0.01f * glm::dot(part, {1, 0.41f, 0.17f}));
                    vertices.push_back(corner.vertex);
                }
            }
        }
    }

    std::vector<glm::vec3> places;
    std::vector<VertexId> vertices;
    std::vector<Triangle> triangles;
};

struct UvTrial {
    std::vector<SurfacePoint> places;
    float found = 0;   // The part of the vertices that has a place.
    float strain = 0;  // The mean difference in height, which is large where a layout merely covers another.
};

UvTrial tryLayout(const Rig& rig, MeshId mesh, const Rig& from, MeshId source) {
    const bool byMaterial = materialsOf(rig.surface, mesh).size() == materialsOf(from.surface, source).size();
    const Layout ours(rig, mesh, byMaterial);
    const Layout theirs(from, source, byMaterial);
    const Range range = rig.surface.meshes[mesh].vertices;
    UvTrial trial{std::vector<SurfacePoint>(range.size())};
    if (glm::length(glm::vec2(boundsOf(theirs.places).high - boundsOf(theirs.places).low)) < kSameUv) return trial;
    const TriangleTree tree(theirs.places, theirs.triangles,
                            {std::from_range, std::views::iota(0U, uint32_t(theirs.triangles.size()))});
    std::vector<uint32_t> cornerOf(range.size(), kNone);
    for (uint32_t corner = 0; corner < ours.vertices.size(); ++corner)
        cornerOf[ours.vertices[corner] - range.begin] = corner;
    std::vector<float> heights(range.size());
    parallelFor(range.size(), 256, [&](size_t i) {
        if (cornerOf[i] == kNone) return;
        const glm::vec3 at = ours.places[cornerOf[i]];
        const SurfacePoint nearest = tree.closest(at, {}, 0.03f);
        if (!nearest.found()) return;
        const auto flat = [&](size_t k) {
            return glm::vec3(glm::vec2(theirs.places[theirs.triangles[nearest.triangle][k]]), at.z);
        };
        const TriangleHit hit = closestOnTriangle(at, flat(0), flat(1), flat(2));
        if (hit.distance > kSameUv) return;
        trial.places[i] = {from.surface.trianglesOf(source).begin + nearest.triangle, hit.barycentric, 0};
        heights[i] = nearest.distance;
    });
    const auto found = float(std::ranges::count_if(trial.places, &SurfacePoint::found));
    trial.found = found / float(std::max<ptrdiff_t>(1, std::ssize(cornerOf) - std::ranges::count(cornerOf, kNone)));
    trial.strain = std::ranges::fold_left(heights, 0.0f, std::plus()) / std::max(found, 1.0f);
    return trial;
}

}  // namespace

std::vector<SurfacePoint> matchByUv(const Rig& rig, MeshId mesh, const Rig& from, std::span<const MeshId> sources) {
    constexpr float kLargestStrain = 0.0015f;
    UvTrial best{.strain = kInfinity};
    for (const MeshId source : sources) {
        UvTrial trial = tryLayout(rig, mesh, from, source);
        if (trial.found >= 0.85f && trial.strain < best.strain) best = std::move(trial);
    }
    if (best.strain > kLargestStrain) throw Error(phrase("the source has no mesh with its UV layout"));
    return std::move(best.places);
}

}  // namespace sinew
