#pragma once

#include <random>

#include "core/formats/scene.h"
#include "core/ops/operation.h"

namespace sinew::testing {

/// Builds small rigs whose numbers a reader can check by hand.
class RigBuilder {
public:
    /// Bones are numbered in the order that they are added. `head` is in the world.
    BoneId bone(const std::string& name, BoneId parent, glm::vec3 head);

    BoneId boneNamed(const std::string& name) const;

    using Place = std::function<glm::vec3(float u, float v)>;
    using Weigh = std::function<Row(glm::vec3)>;
    /// A sheet of quads with u and v from 0 to 1; vertex `row * (columns + 1) + column`. Where it closes on
    /// itself it has a seam. With no `weigh` it has no skin.
    void sheet(const std::string& name, int columns, int rows, const Place& place, const Weigh& weigh);
    /// Open at both ends; 12 quads around unless told.
    void tube(const std::string& name, glm::vec3 from, glm::vec3 to, float radius, int rings, const Weigh& weigh,
              int around = 12);

    /// Takes a row of quads out of the last sheet.
    void slit(int row, int columns);

    /// Adds a clip that moves a mesh. Only state() has it.
    void slide(const std::string& mesh, glm::vec3 by);

    State state() const;
    /// As a GLB, with the weights just as they were given.
    std::string glb() const;

private:
    Scene scene_;
    std::vector<glm::vec3> heads_;
};

/// A tube from x = 0 to 1 on the bones upper, lower and hand, with joints at 0.5 and 0.9, under a root with no weight.
RigBuilder arm(int rings = 40, int around = 12);
/// Its skeleton alone.
RigBuilder armBones();
/// The arm's weights.
Row armWeights(glm::vec3 position);
/// The sample rig, without its damage: tests/data/humanoid.fbx.
State humanoid();

/// Runs steps. Throws Error if one fails, and returns the last one's report.
Report run(State& state, const std::vector<std::string>& steps);
BoneId boneNamed(const State& state, const std::string& name);
float shareOf(const State& state, VertexId vertex, const std::string& bone);
VertexId vertexNear(const State& state, glm::vec3 position);
/// Sets a vertex and its copies, past the write rule.
void plant(State& state, VertexId vertex, Row row);

/// Adds up to 0.3 to, or takes it from, each weight of that fraction of the points that have several
/// bones, as the rig generator does. Returns those points.
std::vector<VertexId> damage(State& state, float fraction, uint32_t seed);
/// The mean distance between where two states put the vertices, over `poses`, in metres.
double meanDistance(const State& a, const State& b, std::span<const VertexId> vertices, std::span<const Pose> poses);
/// The mean L1 distance between the shares of two states, over the skinned vertices.
double meanWeightDistance(const State& a, const State& b);

}  // namespace sinew::testing
