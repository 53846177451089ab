#pragma once

#include "core/solve/dress/body_fitter.h"
#include "core/solve/misfit.h"
#include "core/state/state.h"

namespace sinew {

/// The meshes that weights are taken from, with their bones mapped to ours.
class Donor {
public:
    /// `from` must outlive it. `bones` has one of ours, or kNone, for each of its own.
    Donor(const State& from, std::vector<MeshId> meshes, std::vector<BoneId> bones)
        : from_(from), shape_(from.rig), meshes_(std::move(meshes)), bones_(std::move(bones)) {}

    /// The same meshes, with each of the source's bones moved from the bind pose by its one of `motions`.
    Donor movedBy(std::span<const glm::mat4> motions) const;
    /// The diagonal of the model that it is part of.
    float size() const { return size_ > 0 ? size_ : shape_->bindBounds.diagonal(); }
    const std::vector<MeshId>& meshes() const { return meshes_; }
    const BodyFitter& fitter() const;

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

    /// At a place on the source.
    Match matchAt(const SurfacePoint& nearest, glm::vec3 normal) const;

    /// Like closest(), among the triangles that had our `bone` on them when the source was opened.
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

    /// The part of `vertices` that lies around bones that the source has no skin on, as where a body was deleted under
    /// its clothes.
    float partCutAwayUnder(const Rig& rig, std::span<const VertexId> vertices) const;

private:
    /// The move that brings them closest to the source.
    glm::vec3 slideOnto(std::span<const glm::vec3> positions) const;
    const TriangleTree& tree() const;
    void addMapped(VertexId vertex, float factor, Row& row) const;

    const State& from_;
    std::shared_ptr<const Rig> shape_;
    float size_ = 0;
    std::vector<MeshId> meshes_;
    std::vector<BoneId> bones_;
    Lazy<TriangleTree> tree_;
    Lazy<BodyFitter> fitter_;
    Lazy<std::vector<Lazy<TriangleTree>>> treesByBone_;
};

}  // namespace sinew
