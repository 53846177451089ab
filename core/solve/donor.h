#pragma once

#include "core/solve/misfit.h"
#include "core/state/state.h"

namespace sinew {

/// The meshes that weights are taken from, with their bones mapped to ours.
class Donor {
public:
    /// `from` must outlive it. `bones` has one of ours, or kNone, for each of its own.
    Donor(const State& from, std::vector<MeshId> meshes, std::vector<BoneId> bones)
        : from_(from), meshes_(std::move(meshes)), bones_(std::move(bones)) {}

    /// The mesh with the same polygons and numbering as one of ours, or kNone.
    uint32_t twinOf(const State& state, MeshId mesh, bool byCountAlone) const;
    void rowOf(MeshId mesh, uint32_t fileIndex, Row& row) const {
        addMapped(from_.surface().vertexOf(mesh, fileIndex), 1, row);
    }

    struct Match {
        Row shares;
        float distance = kInfinity;
        float cosine = 0;          ///< Between the two normals.
        VertexId nearest = kNone;  ///< Of the source.
    };
    /// Any thread may ask.
    Match closest(glm::vec3 position, glm::vec3 normal, float maxDistance = kInfinity) const;

    /// The same, among the triangles that had our `bone` on them when the source was opened.
    Match closestOn(BoneId bone, glm::vec3 position, glm::vec3 normal, float maxDistance) const;
    /// How much of our `bone` a vertex of the source had then.
    float shareInFile(VertexId vertex, BoneId bone) const;

    /// How near a match must be, and how nearly the two normals must agree.
    struct Tolerance {
        float distance;
        float cosine;
    };
    /// Why too few of `vertices` match the source for them to take its weights, if that is so.
    std::optional<std::string> whyUnfit(const State& state, std::span<const VertexId> vertices,
                                        Tolerance tolerance) const;

private:
    /// The move that brings them closest to the source.
    glm::vec3 slideOnto(std::span<const glm::vec3> positions) const;
    const TriangleTree& tree() const;
    Match matchAt(const SurfacePoint& nearest, glm::vec3 normal) const;
    void addMapped(VertexId vertex, float factor, Row& row) const;

    const State& from_;
    std::vector<MeshId> meshes_;
    std::vector<BoneId> bones_;
    Lazy<TriangleTree> tree_;
    Lazy<std::vector<Lazy<TriangleTree>>> treesByBone_;
};

}  // namespace sinew
