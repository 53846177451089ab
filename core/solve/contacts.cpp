#include "core/solve/contacts.h"

#include <unordered_set>

namespace sinew {
namespace {

uint64_t keyOfCell(glm::ivec3 cell) {
    const glm::u64vec3 bits(cell & 0x1FFFFF);
    return bits.x << 42 | bits.y << 21 | bits.z;
}

}  // namespace

Contacts::Contacts(const SkinView& skin, const Pieces& pieces, float reach)
    : skin_(skin), pieces_(pieces), reach_(reach) {
    // Of a dense piece, a few points in each cell are enough. So are a few hundred where many outfits lie.
    constexpr int kParts = 5;
    constexpr size_t kMaxInACell = 1000;
    for (uint32_t piece = 0; piece < pieces.size() && reach > 0; ++piece) {
        std::unordered_set<uint64_t> taken;
        for (const VertexId point : pieces.points[piece]) {
            if (skin.topology.neighbours[point].empty() || !taken.insert(keyOfCell(cellOf(point, kParts))).second)
                continue;
            std::vector<VertexId>& cell = cells_[keyOfCell(cellOf(point))];
            if (cell.size() < kMaxInACell) cell.push_back(point);
        }
    }
}

glm::ivec3 Contacts::cellOf(VertexId point, int parts) const {
    return glm::clamp(glm::floor((skin_.rig.bindPositions[point] - skin_.rig.bindBounds.low) * (float(parts) / reach_)),
                      -1e6f, 1e6f);
}

VertexId Contacts::nearest(VertexId point, const std::function<bool(VertexId)>& suits) const {
    const std::vector<glm::vec3>& normals = skin_.rig.bindNormals();
    VertexId found = kNone;
    float least = reach_ * reach_;
    const MeshId mesh = skin_.surface().meshOf(point);
    for (int k = 0; k < 27 && !cells_.empty(); ++k) {
        const auto cell = cells_.find(keyOfCell(cellOf(point) + glm::ivec3(k % 3, k / 3 % 3, k / 9) - 1));
        if (cell == cells_.end()) continue;
        for (const VertexId other : cell->second) {
            const bool isFold = glm::dot(normals[other], normals[point]) < -0.3f;
            if (pieces_.of[other] == pieces_.of[point] && !isFold) continue;
            const glm::vec3 offset = skin_.rig.bindPositions[other] - skin_.rig.bindPositions[point];
            if (glm::dot(offset, offset) >= least ||
                !skin_.assembly.areWornTogether(mesh, skin_.surface().meshOf(other)) || !suits(other))
                continue;
            least = glm::dot(offset, offset);
            found = other;
        }
    }
    return found;
}

}  // namespace sinew
