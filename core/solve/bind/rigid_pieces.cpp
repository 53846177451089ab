#include "core/solve/bind/rigid_pieces.h"

#include <ranges>

#include "core/solve/contacts.h"

namespace sinew {
namespace {

struct Survey {
    Row mean;
    float openness = 1;  // 0 for a closed piece, and 1 for a flat one.
    float border = 0;    // The part of its points that lie on an open edge.
};

Survey survey(const Body& body, Binding& binding, uint32_t piece) {
    Survey found;
    glm::vec3 facing(0);
    float area = 0;
    for (const VertexId point : body.pieces.points[piece]) {
        const Row* row = binding.rowOf(point);
        if (row == nullptr) return {};
        const float own = areaAt(body.skin, point) + 1e-12f;
        addScaled(found.mean, *row, own);
        facing += own * body.skin.rig.bindNormals()[point];
        area += own;
        found.border += body.skin.topology.onOpenBorder(body.skin.surface(), point)
                            ? 1 / float(body.pieces.points[piece].size())
                            : 0;
    }
    normalize(found.mean);
    found.openness = glm::length(facing) / area;
    return found;
}

}  // namespace

void stiffenPieces(const Body& body, const LimbChoice& choice, Binding& binding) {
    const Pieces& pieces = body.pieces;
    const auto isSmall = [&](uint32_t piece) { return pieces.bounds[piece].diagonal() < 0.025f * body.size; };
    std::vector<std::pair<uint32_t, Row>> riders;
    const Contacts contacts(body.skin, pieces, 0.012f * body.size);
    std::vector<bool> isRigid(pieces.size());
    // A belt on trousers has to bend with them. A part among other rigid parts need not.
    const auto liesOnSkin = [&](uint32_t piece) {
        const auto some = pieces.points[piece] | std::views::stride(1 + pieces.points[piece].size() / 30);
        const auto isSkin = [&](VertexId other) {
            return !isRigid[pieces.of[other]] &&
                   pieces.bounds[pieces.of[other]].diagonal() > pieces.bounds[piece].diagonal();
        };
        return float(std::ranges::count_if(some, [&](VertexId point) {
                   return contacts.nearest(point, isSkin) != kNone;
               })) > 0.5f * float(some.size());
    };
    std::vector<uint32_t> largestFirst = binding.piecesIn(pieces);
    std::ranges::stable_sort(largestFirst, std::greater(),
                             [&](uint32_t piece) { return pieces.bounds[piece].diagonal(); });
    for (const uint32_t piece : largestFirst) {
        if (pieces.bounds[piece].diagonal() > 0.5f * body.size) continue;
        const auto [mean, openness, border] = survey(body, binding, piece);
        if (mean.empty()) continue;
        const Influence strongest = std::ranges::max(mean, {}, &Influence::weight);
        const bool closed = border < 0.05f && openness < 0.3f;
        if (isSmall(piece) && choice.wrapOf(piece) < 0.5f && strongest.weight < 0.95f) {
            riders.emplace_back(piece, mean);
        } else if (strongest.weight > (closed ? (liesOnSkin(piece) ? 0.9f : 0.65f) : 0.97f)) {
            isRigid[piece] = true;
            binding.setPiece(pieces, piece, {{strongest.bone, 1}});
        }
    }
    if (riders.empty()) return;

    std::vector<uint32_t> large;
    for (const MeshId mesh : body.meshes) {
        const Range range = body.skin.surface().trianglesOf(mesh);
        for (uint32_t triangle = range.begin; triangle < range.end; ++triangle) {
            if (!isSmall(body.pieceAt(triangle))) large.push_back(triangle);
        }
    }
    const TriangleTree ground = body.skin.rig.treeOfTriangles(std::move(large));
    for (auto& [piece, row] : riders) {
        const SurfacePoint under = ground.closest(pieces.bounds[piece].centre(), {}, 0.015f * body.size);
        Row there;
        for (int k = 0; k < 3 && under.found(); ++k) {
            const VertexId point = body.skin.topology.pointOf[body.skin.surface().triangles[under.triangle][k]];
            const Row* bound = binding.rowOf(point);
            addScaled(there, bound != nullptr ? *bound : body.skin.sharesAt(point), under.barycentric[k]);
        }
        dropZeros(there);
        normalize(there);
        binding.setPiece(pieces, piece, there.empty() ? row : there);
    }
}

}  // namespace sinew
