#pragma once

#include "core/ops/operation.h"
#include "core/solve/donor.h"

namespace sinew {

/// Who gives each of our meshes its weights: the meshes that are named, or else one look of the other file.
class TransferSource {
public:
    /// If `state` has no skeleton, it gets the source's. Throws Error.
    TransferSource(State& state, const Arguments& arguments, Report& report, Progress& progress);
    TransferSource(const TransferSource&) = delete;
    TransferSource& operator=(const TransferSource&) = delete;

    const State& state() const { return from_; }
    /// The named meshes, if they are our own.
    const std::vector<MeshId>& ownMeshes() const { return own_; }
    /// The look that has a mesh of this name, or else the first of every character.
    const Donor& forMesh(const std::string& name);

    /// By the source's bones: how the pose of `state` moves ours.
    std::vector<glm::mat4> motionsIn(const State& state) const;
    /// The same the other way. Empty if our skeleton stands elsewhere than the source's, for then it is in the mesh
    /// already.
    std::vector<glm::mat4> onOurBones(std::span<const glm::mat4> motions, const State& state) const;

private:
    void giveSkeleton(State& state) const;
    void mapBones(const State& state, const Arguments& arguments, Report& report);

    State from_;
    std::vector<MeshId> named_;
    std::vector<MeshId> own_;
    std::vector<BoneId> bones_;
    std::map<std::string, MeshId> meshNamed_;
    std::map<uint32_t, Donor> donors_;
};

}  // namespace sinew
