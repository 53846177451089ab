#pragma once

#include "core/formats/gltf/builder.h"
#include "tests/support/rigs.h"

namespace sinew::testing {

/// A T of a trunk and two arms, facing Z, whose weights are symmetric. Its bones are hips, chest, arm.L, hand.L,
/// arm.R and hand.R.
class Scarecrow {
public:
    /// Its bones' names start with `prefix`. `toWorld` says where it stands.
    explicit Scarecrow(RigBuilder& builder, const std::string& prefix = "", const glm::mat4& toWorld = glm::mat4(1));

    Row weightsAt(glm::vec3 world) const;
    /// One tube from the right hand to the left. `ripple` makes it wave in and out by that much.
    void arms(const std::string& name, int rings = 32, int around = 12, float ripple = 0,
              const RigBuilder::Weigh& = {});
    void trunk(const std::string& name, float radius = 0.12f);

private:
    RigBuilder& builder_;
    glm::mat4 toWorld_;
    BoneId hips_;
};

/// A scarecrow with the meshes Arms and Trunk.
RigBuilder scarecrow(const glm::mat4& toWorld = glm::mat4(1));
/// Body_LOD0, 1 and 2. The last has no weight on the hands, and one bone on a vertex.
RigBuilder withLods();
/// Trunk, and the outfits Tunic and Armour, which coincide. With `ownWeights`, Armour is all on the chest.
RigBuilder withOutfits(bool ownWeights = false);
/// Face: an upper lip on the head and a lower one on the jaw, which touch along a line.
RigBuilder withLips();

/// A person with a head, arms and legs, and with all weight parked on the hips. `addBones` and `addMeshes` may add
/// more. The head is a ball of radius 0.1 around (0, 1.6, 0).
RigBuilder person(const std::function<void(RigBuilder&)>& addBones = {},
                  const std::function<void(RigBuilder&)>& addMeshes = {});
/// A closed ball, all on the first bone.
void addBall(RigBuilder& builder, const std::string& name, glm::vec3 centre, glm::vec3 radii, int rings = 8);

/// A GLB after `edit` has had its way with the document.
std::string editedGlb(const std::string& glb, const std::function<void(Json&, gltf::Builder&)>& edit);
MeshId meshNamed(const State& state, const std::string& name);
/// How many of a mesh's vertices differ between two states by more than `tolerance` in a weight.
size_t changedOn(const State& before, const State& after, const std::string& mesh, float tolerance = 0);

}  // namespace sinew::testing
