#pragma once

#include "core/rig/anatomy.h"
#include "core/solve/pieces.h"

namespace sinew {

/// One look of one character, as the parts of Bind see it. It reads no weight.
class Body {
public:
    /// All must outlive it. `kinds` is kindsOfBones().
    Body(const SkinView& skin, const Pieces& pieces, std::span<const BoneKind> kinds, uint32_t look,
         std::span<const BoneId> bound);

    BoneId parentOf(BoneId bone) const { return skin.skeleton.bones[bone].parent; }
    glm::vec3 jointOf(BoneId bone) const { return skin.skeleton.bindHead(bone); }
    const std::string& nameOf(BoneId bone) const { return skin.skeleton.bones[bone].name; }
    glm::vec3 positionOf(VertexId vertex) const { return skin.rig.bindPositions[vertex]; }
    uint32_t pieceAt(uint32_t triangle) const { return pieces.of[skin.surface().triangles[triangle][0]]; }
    /// Whether the piece's mesh or its material has one of these words in its name.
    bool isCalled(uint32_t piece, const char* words) const;

    /// Calls `visit(piece, distance)` for each surface that the ray crosses, nearest first, until that returns false.
    template <typename Visit>
    void cast(const Ray& ray, float length, Visit visit) const {
        constexpr int kMaxLayers = 8;
        float travelled = 1e-4f * size;
        for (int layer = 0; layer < kMaxLayers && travelled < length; ++layer) {
            const SurfacePoint hit = tree.firstHit({ray.at(travelled), ray.direction}, length - travelled);
            if (!hit.found() || !visit(pieceAt(hit.triangle), travelled + hit.distance)) return;
            travelled += hit.distance + 1e-4f * size;
        }
    }
    /// On how much of the way round a place there is surface, 0..1.
    float enclosureOf(glm::vec3 position) const;
    bool encloses(glm::vec3 position) const { return enclosureOf(position) > 0.7f; }

    SkinView skin;
    const Pieces& pieces;
    std::vector<BoneKind> kinds;
    std::vector<MeshId> meshes;
    const TriangleTree& tree;
    Box bounds;
    float size;
    Grouped<BoneId> children;
    std::vector<bool> isBound;  ///< By bone: whether it may have skin.
};

/// The points that are being bound, sorted, and the shares that they have so far.
struct Binding {
    std::span<const VertexId> points;
    std::vector<Row> rows;

    /// Null for a point that is not being bound.
    Row* rowOf(VertexId point) {
        const auto found = std::ranges::lower_bound(points, point);
        return found != points.end() && *found == point ? &rows[size_t(found - points.begin())] : nullptr;
    }
    /// The pieces that they are on, each once.
    std::vector<uint32_t> piecesIn(const Pieces& pieces) const;
    void setPiece(const Pieces& pieces, uint32_t piece, const Row& row);
};

}  // namespace sinew
