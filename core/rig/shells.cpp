#include "core/rig/shells.h"

#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"
#include "core/rig/assembly.h"

namespace sinew {

Shells::Shells(const Assembly& assembly, std::span<const std::optional<Plane>> planes) : assembly_(&assembly) {
    const Surface& surface = assembly.rig().surface;
    DisjointSets pieces(surface.vertexCount());
    for (const auto& [a, b, c] : surface.triangles) {
        pieces.join(a, b);
        pieces.join(a, c);
    }
    for (const SeamPair& pair : assembly.seams()) {
        if (assembly.lookOf(surface.meshOf(pair.a)) == assembly.lookOf(surface.meshOf(pair.b)))
            pieces.join(pair.a, pair.b);
    }
    for (VertexId vertex = 0; vertex < surface.vertexCount(); ++vertex) {
        const uint32_t first = pieces.find(vertex);
        shellOf_.push_back(first == vertex ? uint32_t(shells_.size()) : shellOf_[first]);
        if (first == vertex) shells_.push_back({surface.meshOf(vertex)});
    }
    triangles_ = Grouped<uint32_t>::collect(shells_.size(), [&](auto emit) {
        for (uint32_t triangle = 0; triangle < surface.triangles.size(); ++triangle)
            emit(shellOf_[surface.triangles[triangle][0]], triangle);
    });
    parallelFor(shells_.size(), 16, [&](size_t shell) { measure(uint32_t(shell)); });
    pairUp(planes);
    trees_ = std::vector<Lazy<TriangleTree>>(shells_.size());
}

void Shells::measure(uint32_t shell) {
    const Rig& rig = assembly_->rig();
    double area = 0;
    double squares = 0;
    glm::dvec3 sum(0);
    for (const uint32_t triangle : triangles_[shell]) {
        const auto [a, b, c] = rig.surface.triangles[triangle];
        const glm::dmat3 at(rig.bindPositions[a], rig.bindPositions[b], rig.bindPositions[c]);
        const double own = glm::length(glm::cross(at[1] - at[0], at[2] - at[0])) / 2;
        const glm::dvec3 corners = at[0] + at[1] + at[2];
        area += own;
        sum += own * corners / 3.0;
        squares +=
            own *
            (glm::dot(corners, corners) + glm::dot(at[0], at[0]) + glm::dot(at[1], at[1]) + glm::dot(at[2], at[2])) /
            12;
    }
    if (!(area > 0)) return;
    shells_[shell].centre = sum / area;
    shells_[shell].spread = float(std::sqrt(std::max(squares / area - glm::dot(sum / area, sum / area), 0.0)));
    shells_[shell].width = float(std::sqrt(area));
}

void Shells::pairUp(std::span<const std::optional<Plane>> planes) {
    // A mirror image is as far from the plane, so only neighbours in that order need be compared.
    constexpr size_t kMaxLookedAt = 500;
    std::vector<std::tuple<CharacterId, float, uint32_t>> order;
    for (uint32_t shell = 0; shell < shells_.size(); ++shell) {
        const CharacterId character = assembly_->characterOf(shells_[shell].mesh);
        if (const std::optional<Plane>& plane = planes[character]; plane && shells_[shell].width > 0)
            order.emplace_back(character, std::abs(plane->heightOf(shells_[shell].centre)), shell);
    }
    std::ranges::sort(order);
    parallelFor(order.size(), 64, [&](size_t i) {
        const auto [character, height, own] = order[i];
        Shell& shell = shells_[own];
        const glm::vec3 image = planes[character].value().reflect(shell.centre);
        // What lies across the plane is its own opposite, even if one side has more.
        float best = (height < 0.4f * shell.spread ? 0.81f : 0.4f) * shell.spread;
        for (size_t j = i - std::min(i, kMaxLookedAt); j < std::min(i + kMaxLookedAt, order.size()); ++j) {
            const Shell& other = shells_[std::get<2>(order[j])];
            const float unlike = glm::distance(image, other.centre) + std::abs(shell.spread - other.spread) +
                                 0.3f * std::abs(shell.width - other.width);
            if (unlike >= best || !assembly_->areWornTogether(shell.mesh, other.mesh)) continue;
            best = unlike;
            shell.opposite = std::get<2>(order[j]);
        }
    });
}

const TriangleTree* Shells::oppositeOf(VertexId vertex) const {
    const uint32_t shell = shells_[shellOf_[vertex]].opposite;
    if (shell == kNone) return nullptr;
    return &trees_[shell].get([&] { return assembly_->rig().treeOfTriangles({std::from_range, triangles_[shell]}); });
}

}  // namespace sinew
