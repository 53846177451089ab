#include "core/solve/pieces.h"

#include "core/solve/diffusion.h"

namespace sinew {

Pieces::Pieces(const SkinView& skin) : of(skin.weights.size()) {
    std::vector<VertexId> all;
    for (VertexId vertex = 0; vertex < of.size(); ++vertex) {
        if (skin.topology.isPoint(vertex)) all.push_back(vertex);
    }
    const Grouped<uint32_t> found = piecesOf(skin.topology, all);
    bounds.resize(found.size());
    for (uint32_t piece = 0; piece < found.size(); ++piece) {
        for (const uint32_t i : found[piece]) {
            skin.topology.forEachCopy(all[i], [&](VertexId copy) { of[copy] = piece; });
            points.items.push_back(all[i]);
            bounds[piece].add(skin.rig.bindPositions[all[i]]);
        }
        points.closeGroup();
    }
}

float areaAt(const SkinView& skin, VertexId point) {
    const std::vector<glm::vec3>& at = skin.rig.bindPositions;
    float area = 0;
    for (const uint32_t triangle : skin.topology.trianglesAt[point]) {
        const auto [a, b, c] = skin.topology.pointsOf(skin.surface().triangles[triangle]);
        area += glm::length(glm::cross(at[b] - at[a], at[c] - at[a])) / 6;
    }
    return area;
}

}  // namespace sinew
