#include "tests/support/rigs.h"

#include <numbers>

#include "core/formats/gltf/builder.h"
#include "core/import/assemble.h"
#include "core/session/table.h"
#include "tests/support/places.h"

namespace sinew::testing {

BoneId RigBuilder::bone(const std::string& name, BoneId parent, glm::vec3 head) {
    if (scene_.skins.empty()) scene_.skins.emplace_back();
    scene_.nodes.push_back({.name = name,
                            .parent = uint32_t(parent),
                            .saved = {.translation = parent == kNone ? head : head - heads_[parent]}});
    scene_.skins[0].joints.emplace_back(heads_.size());
    scene_.skins[0].inverseBinds.push_back(Transform{.translation = -head}.matrix());
    heads_.push_back(head);
    return BoneId(heads_.size() - 1);
}

BoneId RigBuilder::boneNamed(const std::string& name) const {
    return BoneId(indexOfName(namesOf(scene_.nodes), name, "bone"));
}

void RigBuilder::sheet(const std::string& name, int columns, int rows, const Place& place, const Weigh& weigh) {
    SceneMesh mesh;
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const auto vertex = uint32_t(mesh.geometry.positions.size());
            const glm::vec3 position =
                mesh.geometry.positions.emplace_back(place(float(column) / float(columns), float(row) / float(rows)));
            mesh.geometry.corners.push_back({vertex, 0, {float(column) / float(columns), float(row) / float(rows)}});
            if (weigh) mesh.weights.items.append_range(weigh(position));
            mesh.weights.closeGroup();
            if (row == rows || column == columns) continue;
            const auto above = vertex + uint32_t(columns) + 1;
            mesh.geometry.polygons.items.insert(mesh.geometry.polygons.items.end(),
                                                {vertex, vertex + 1, above + 1, above});
            mesh.geometry.polygons.closeGroup();
            mesh.geometry.polygonMaterials.push_back(uint32_t(scene_.materials.size()));
        }
    }
    scene_.materials.push_back({.name = name + " paint"});
    scene_.instances.push_back(
        {.mesh = uint32_t(scene_.meshes.size()), .node = NodeId(scene_.nodes.size()), .skin = weigh ? 0U : kNone});
    scene_.nodes.push_back({.name = name});
    scene_.meshes.push_back(std::move(mesh));
}

void RigBuilder::tube(const std::string& name, glm::vec3 from, glm::vec3 to, float radius, int rings,
                      const Weigh& weigh, int around) {
    const glm::vec3 side = perpendicularTo(glm::normalize(to - from));
    const glm::vec3 up = glm::cross(glm::normalize(to - from), side);
    sheet(
        name, around, rings,
        [&](float u, float v) {
            const float angle = 2 * std::numbers::pi_v<float> * (u < 1 ? u : 0);
            return glm::mix(from, to, v) + radius * (side * std::cos(angle) + up * std::sin(angle));
        },
        weigh);
}

void RigBuilder::slit(int row, int columns) {
    FileMesh& mesh = scene_.meshes.back().geometry;
    const Grouped<uint32_t> whole = std::exchange(mesh.polygons, {});
    for (size_t quad = 0; quad < whole.size(); ++quad) {
        if (int(quad) / columns == row) continue;
        mesh.polygons.items.append_range(whole[quad]);
        mesh.polygons.closeGroup();
    }
    mesh.polygonMaterials.resize(mesh.polygons.size());
}

void RigBuilder::slide(const std::string& mesh, glm::vec3 by) {
    const auto node = uint32_t(indexOfName(namesOf(scene_.nodes), mesh, "mesh"));
    scene_.clips.push_back(
        keyedClip("Slide", {{.target = node, .seconds = {0, 1}, .values = {glm::vec4(0), glm::vec4(by, 0)}}}));
}

State RigBuilder::state() const {
    State made = assemble(scene_).state;
    made.weldAlike();
    return made;
}

std::string RigBuilder::glb() const {
    using namespace gltf;
    Json json{{"asset", {{"version", "2.0"}}}, {"scene", 0}};
    std::string buffer;
    Builder builder(json, buffer, 0);
    for (const Node& node : scene_.nodes) {
        const size_t index = builder.add("nodes", {{"name", node.name}});
        setTransform(json["nodes"][index], node.saved);
        (node.parent == kNone ? json["scenes"][0]["nodes"] : json["nodes"][node.parent]["children"]).push_back(index);
    }
    builder.add("skins", {{"joints", std::vector<uint32_t>(std::from_range, scene_.skins[0].joints)},
                          {"inverseBindMatrices", builder.addMatrices(scene_.skins[0].inverseBinds)}});
    for (const Instance& instance : scene_.instances) {
        const auto& [geometry, weights] = scene_.meshes[instance.mesh];
        std::vector<uint32_t> indices;
        for (size_t quad = 0; quad < geometry.polygons.size(); ++quad) {
            for (const int corner : {0, 1, 2, 0, 2, 3}) indices.push_back(geometry.polygons[quad][corner]);
        }
        Json attributes{{"POSITION", builder.addBoundedFloats(bytesOf(geometry.positions), 3)}};
        SkinSets sets;
        for (size_t vertex = 0; vertex < weights.size(); ++vertex) {
            sets.makeRoom(std::max<size_t>(weights[vertex].size(), instance.skinned() ? 1 : 0), weights.size());
            for (size_t k = 0; k < weights[vertex].size(); ++k) {
                sets.joints[k / 4][4 * vertex + k % 4] = weights[vertex][k].bone;
                sets.weights[k / 4][4 * vertex + k % 4] = weights[vertex][k].weight;
            }
        }
        builder.addSkinSets(attributes, sets);
        json["nodes"][instance.node]["mesh"] = builder.add(
            "meshes", {{"primitives", {{{"attributes", attributes}, {"indices", builder.addIndices(indices)}}}}});
        if (instance.skinned()) json["nodes"][instance.node]["skin"] = 0;
    }
    builder.add("buffers", {{"byteLength", buffer.size()}});
    return packGlb(json.dump(), buffer);
}

Row armWeights(glm::vec3 position) {
    const float pastElbow = glm::smoothstep(0.3f, 0.7f, position.x);
    const float pastWrist = glm::smoothstep(0.8f, 0.975f, position.x);
    Row row{{1, 1 - pastElbow}, {2, pastElbow - pastWrist}, {3, pastWrist}};
    dropZeros(row);
    return row;
}

RigBuilder armBones() {
    RigBuilder builder;
    builder.bone("hand",
                 builder.bone("lower", builder.bone("upper", builder.bone("root", kNone, {-0.2f, 0, 0}), {0, 0, 0}),
                              {0.5f, 0, 0}),
                 {0.9f, 0, 0});
    return builder;
}

RigBuilder arm(int rings, int around) {
    RigBuilder builder = armBones();
    builder.tube("Arm", {0, 0, 0}, {1, 0, 0}, 0.08f, rings, armWeights, around);
    return builder;
}

State humanoid() {
    // Never freed: at exit, Embree 4 would be gone before the trees in it.
    static const State& kOpened = *new State(open(projectPath("tests/data/humanoid.fbx")).state);
    return kOpened;
}

Report run(State& state, const std::vector<std::string>& steps) {
    Progress unwatched;
    Report last;
    for (const std::string& step : steps) last = orThrow(runStep(state, parseStep(step), unwatched));
    return last;
}

BoneId boneNamed(const State& state, const std::string& name) {
    return BoneId(indexOfName(namesOf(state.skeleton->bones), name, "bone"));
}

float shareOf(const State& state, VertexId vertex, const std::string& bone) {
    return weightIn(state.rules.sharesOf(state.weights[vertex]), boneNamed(state, bone));
}

VertexId vertexNear(const State& state, glm::vec3 position) {
    const std::vector<glm::vec3>& positions = state.rig->bindPositions;
    return VertexId(std::ranges::min_element(positions, {}, [&](glm::vec3 at) { return glm::distance(at, position); }) -
                    positions.begin());
}

void plant(State& state, VertexId vertex, Row row) {
    std::ranges::sort(row, {}, &Influence::bone);
    dropZeros(row);
    state.topology->forEachCopy(vertex, [&](VertexId copy) { state.weights.set(copy, row); });
}

std::vector<VertexId> damage(State& state, float fraction, uint32_t seed) {
    std::mt19937 random(seed);
    const auto next = [&] { return float(random() % 100000) / 100000; };
    std::vector<VertexId> damaged;
    for (const auto& [point, amount] : state.reached()) {
        Row row = state.rules.sharesOf(state.weights[point]);
        if (next() >= fraction || row.size() < 2 || state.topology->neighbours[point].empty()) continue;
        for (Influence& share : row) share.weight = std::max(share.weight + 0.6f * next() - 0.3f, 0.01f);
        normalize(row);
        plant(state, point, row);
        damaged.push_back(point);
    }
    return damaged;
}

double meanDistance(const State& a, const State& b, std::span<const VertexId> vertices, std::span<const Pose> poses) {
    double sum = 0;
    for (const Pose& pose : poses) {
        const auto evaluated = a.evaluate(pose);
        for (const VertexId vertex : vertices) {
            const MeshId mesh = a.surface().meshOf(vertex);
            sum += glm::distance(evaluated->skin(mesh, vertex, a.weights[vertex]),
                                 evaluated->skin(mesh, vertex, b.weights[vertex]));
        }
    }
    return sum / double(vertices.size() * poses.size());
}

double meanWeightDistance(const State& a, const State& b) {
    double sum = 0;
    size_t count = 0;
    for (VertexId vertex = 0; vertex < a.weights.size(); ++vertex) {
        if (!a.isSkinned(vertex)) continue;
        sum += totalDifference(a.rules.sharesOf(a.weights[vertex]), b.rules.sharesOf(b.weights[vertex]));
        ++count;
    }
    return sum / double(count);
}

}  // namespace sinew::testing
