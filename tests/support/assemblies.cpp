#include "tests/support/assemblies.h"

#include <numbers>

namespace sinew::testing {

Scarecrow::Scarecrow(RigBuilder& builder, const std::string& prefix, const glm::mat4& toWorld)
    : builder_(builder),
      toWorld_(toWorld),
      hips_(builder.bone(prefix + "hips", kNone, transformPoint(toWorld, {0, 0.8f, 0}))) {
    const BoneId chest = builder.bone(prefix + "chest", hips_, transformPoint(toWorld, {0, 1.2f, 0}));
    for (const auto& [side, x] : {std::pair(".L", 1.0f), std::pair(".R", -1.0f)}) {
        const BoneId arm = builder.bone(prefix + "arm" + side, chest, transformPoint(toWorld, {0.2f * x, 1.4f, 0}));
        builder.bone(prefix + "hand" + side, arm, transformPoint(toWorld, {0.6f * x, 1.4f, 0}));
    }
}

Row Scarecrow::weightsAt(glm::vec3 world) const {
    const glm::vec3 at = transformPoint(glm::inverse(toWorld_), world);
    const float high = glm::smoothstep(0.9f, 1.25f, at.y);
    const float pastShoulder = high * glm::smoothstep(0.13f, 0.35f, std::abs(at.x));
    const float pastWrist = high * glm::smoothstep(0.5f, 0.7f, std::abs(at.x));
    const BoneId arm = hips_ + (at.x > 0 ? 2 : 4);
    Row row{{hips_, 1 - high}, {hips_ + 1, high - pastShoulder}, {arm, pastShoulder - pastWrist}, {arm + 1, pastWrist}};
    std::erase_if(row, [](const Influence& influence) { return influence.weight < 1e-4f; });
    return row;
}

void Scarecrow::arms(const std::string& name, int rings, int around, float ripple, const RigBuilder::Weigh& weigh) {
    const auto place = [&](float u, float v) {
        const float angle = 2 * std::numbers::pi_v<float> * (u < 1 ? u : 0);
        const float x = glm::mix(-0.8f, 0.8f, v);
        const float radius = 0.07f + ripple * std::cos(30 * x);
        return transformPoint(toWorld_, {x, 1.4f + radius * std::cos(angle), radius * std::sin(angle)});
    };
    builder_.sheet(name, around, rings, place, weigh ? weigh : [&](glm::vec3 at) { return weightsAt(at); });
}

void Scarecrow::trunk(const std::string& name, float radius) {
    const auto place = [&](float u, float v) {
        const float angle = 2 * std::numbers::pi_v<float> * (u < 1 ? u : 0);
        return transformPoint(toWorld_, {radius * std::sin(angle), glm::mix(0.6f, 1.3f, v), radius * std::cos(angle)});
    };
    builder_.sheet(name, 12, 14, place, [&](glm::vec3 at) { return weightsAt(at); });
}

RigBuilder scarecrow(const glm::mat4& toWorld) {
    RigBuilder builder;
    Scarecrow figure(builder, "", toWorld);
    figure.arms("Arms");
    figure.trunk("Trunk");
    return builder;
}

RigBuilder withLods() {
    RigBuilder builder;
    Scarecrow figure(builder);
    figure.arms("Body_LOD0", 64, 24);
    figure.arms("Body_LOD1");
    figure.arms("Body_LOD2", 16, 6, 0,
                [](glm::vec3 at) { return Row{{std::abs(at.x) < 0.25f ? 1U : (at.x > 0 ? 2U : 4U), 1}}; });
    return builder;
}

RigBuilder withOutfits(bool ownWeights) {
    RigBuilder builder;
    Scarecrow figure(builder);
    figure.trunk("Trunk");
    figure.arms("Tunic");
    figure.arms("Armour", 32, 12, 0, [&](glm::vec3 at) { return ownWeights ? Row{{1, 1}} : figure.weightsAt(at); });
    return builder;
}

RigBuilder withLips() {
    RigBuilder builder;
    const BoneId head = builder.bone("head", kNone, {});
    const BoneId jaw = builder.bone("jaw", head, {0, -0.02f, 0});
    builder.bone("eye.L", head, {0.03f, 0.04f, 0.05f});
    builder.bone("eye.R", head, {-0.03f, 0.04f, 0.05f});
    // Rows 0 to 4 are the lower lip, and 5 to 9 the upper. The two in the middle lie on each other.
    const auto place = [](float u, float v) {
        const float row = std::round(9 * v);
        const float y = 0.01f * (row < 5 ? row - 4 : row - 5);
        return glm::vec3(0.1f * u - 0.05f, y, 0.08f + 0.2f * std::abs(y));
    };
    size_t made = 0;
    builder.sheet("Face", 10, 9, place, [&](glm::vec3) { return Row{{made++ < 55 ? jaw : head, 1}}; });
    builder.slit(4, 10);
    return builder;
}

void addBall(RigBuilder& builder, const std::string& name, glm::vec3 centre, glm::vec3 radii, int rings) {
    const auto place = [&](float u, float v) {
        const float around = 2 * std::numbers::pi_v<float> * (u < 1 ? u : 0);
        const float down = std::numbers::pi_v<float> * (1 - v);
        return centre +
               radii * glm::vec3(std::sin(down) * std::sin(around), std::cos(down), std::sin(down) * std::cos(around));
    };
    builder.sheet(name, 2 * rings, rings, place, [](glm::vec3) { return Row{{0, 1}}; });
}

RigBuilder person(const std::function<void(RigBuilder&)>& addBones, const std::function<void(RigBuilder&)>& addMeshes) {
    RigBuilder builder;
    const BoneId hips = builder.bone("hips", kNone, {0, 0.95f, 0});
    const BoneId chest = builder.bone("chest", hips, {0, 1.15f, 0});
    builder.bone("head", builder.bone("neck", chest, {0, 1.42f, 0}), {0, 1.52f, 0});
    for (const auto& [side, x] : {std::pair<std::string, float>(".L", 1), {".R", -1}}) {
        const BoneId arm = builder.bone("arm" + side, chest, {0.18f * x, 1.35f, 0});
        builder.bone("hand" + side, builder.bone("forearm" + side, arm, {0.45f * x, 1.35f, 0}), {0.7f * x, 1.35f, 0});
        const BoneId thigh = builder.bone("thigh" + side, hips, {0.1f * x, 0.9f, 0});
        builder.bone("foot" + side, builder.bone("shin" + side, thigh, {0.1f * x, 0.5f, 0}), {0.1f * x, 0.12f, 0});
    }
    if (addBones) addBones(builder);
    const auto parked = [](glm::vec3) { return Row{{0, 1}}; };
    builder.tube("Trunk", {0, 0.9f, 0}, {0, 1.42f, 0}, 0.16f, 12, parked, 16);
    builder.tube("Neck", {0, 1.4f, 0}, {0, 1.53f, 0}, 0.05f, 4, parked);
    addBall(builder, "Skull", {0, 1.6f, 0}, glm::vec3(0.1f), 16);
    for (const auto& [side, x] : {std::pair<std::string, float>(".L", 1), {".R", -1}}) {
        builder.tube("Arm" + side, {0.15f * x, 1.35f, 0}, {0.85f * x, 1.35f, 0}, 0.045f, 28, parked);
        builder.tube("Leg" + side, {0.1f * x, 0, 0}, {0.1f * x, 0.92f, 0}, 0.06f, 36, parked);
    }
    if (addMeshes) addMeshes(builder);
    return builder;
}

std::string editedGlb(const std::string& glb, const std::function<void(Json&, gltf::Builder&)>& edit) {
    const gltf::Container file(glb, {});
    Json json = file.json;
    std::string buffer(file.binaryChunk);
    gltf::Builder builder(json, buffer, 0);
    edit(json, builder);
    json["buffers"][0]["byteLength"] = buffer.size();
    return gltf::packGlb(json.dump(), buffer);
}

MeshId meshNamed(const State& state, const std::string& name) {
    return MeshId(indexOfName(namesOf(state.skeleton->instances), name, "mesh"));
}

size_t changedOn(const State& before, const State& after, const std::string& mesh, float tolerance) {
    const Range range = before.surface().meshes[meshNamed(before, mesh)].vertices;
    size_t changed = 0;
    for (VertexId vertex = range.begin; vertex < range.end; ++vertex)
        changed += largestDifference(before.weights[vertex], after.weights[vertex]) > tolerance ? 1 : 0;
    return changed;
}

}  // namespace sinew::testing
