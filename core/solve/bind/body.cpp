#include "core/solve/bind/body.h"

#include <set>

namespace sinew {

Body::Body(const SkinView& skin, const Pieces& pieces, std::span<const BoneKind> kinds, uint32_t look,
           std::span<const BoneId> bound)
    : skin(skin),
      pieces(pieces),
      kinds(std::from_range, kinds),
      meshes(skin.assembly.partsOf(look)),
      tree(skin.assembly.treeOf(look)),
      bounds(skin.assembly.boundsOfLook(look)),
      size(bounds.diagonal()),
      children(childrenOfBones(skin.skeleton)),
      isBound(kinds.size()) {
    for (const BoneId bone : bound) isBound[bone] = true;
}

bool Body::isCalled(uint32_t piece, const char* words) const {
    const Surface& surface = skin.surface();
    const VertexId point = pieces.points[piece].front();
    if (hasWord(skin.skeleton.instances[surface.meshOf(point)].name, words)) return true;
    if (skin.topology.trianglesAt[point].empty()) return false;
    const auto patch = std::ranges::upper_bound(surface.patches, skin.topology.trianglesAt[point].front(), {},
                                                [](const Patch& of) { return of.triangles.end; });
    return patch->material < skin.rig.materials.size() && hasWord(skin.rig.materials[patch->material].name, words);
}

float Body::enclosureOf(glm::vec3 position) const {
    const Box directions{glm::vec3(-1), glm::vec3(1)};
    int hits = 0;
    for (int corner = 0; corner < 8; ++corner)
        hits += tree.firstHit({position, glm::normalize(directions.corner(corner))}, size).found() ? 1 : 0;
    return float(hits) / 8;
}

std::vector<uint32_t> Binding::piecesIn(const Pieces& pieces) const {
    std::set<uint32_t> found;
    for (const VertexId point : points) found.insert(pieces.of[point]);
    return {std::from_range, found};
}

void Binding::setPiece(const Pieces& pieces, uint32_t piece, const Row& row) {
    for (const VertexId point : pieces.points[piece]) {
        if (Row* own = rowOf(point)) *own = row;
    }
}

}  // namespace sinew
