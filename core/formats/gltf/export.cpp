#include "core/formats/gltf/export.h"

#include <glm/gtc/type_ptr.hpp>

#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/formats/gltf/export_motion.h"

namespace sinew::gltf {
namespace {

class Exporter {
public:
    explicit Exporter(const State& state)
        : state_(state),
          surface_(state.surface()),
          skeleton_(*state.skeleton),
          json_{{"asset", {{"version", "2.0"}, {"generator", "Sinew"}}}} {}

    Patched run() {
        MotionExport motion(state_, json_, builder_);
        sceneNodes_.push_back(motion.addNodes());
        for (const Material& material : state_.rig->materials) addMaterial(material);
        for (uint32_t mesh = 0; mesh < surface_.meshes.size(); ++mesh) meshes_.push_back(addMesh(mesh));
        std::vector<size_t> meshNodes;
        for (const Instance& instance : skeleton_.instances) meshNodes.push_back(addInstance(instance));
        motion.addClips(meshNodes);
        if (!surface_.dualQuaternionBlend.empty())
            result_.notes.emplace_back(phrase("glTF has no dual-quaternion skinning, so the GLB deforms linearly."));

        json_["scene"] = builder_.add("scenes", {{"nodes", sceneNodes_}});
        builder_.add("buffers", {{"byteLength", buffer_.size()}});
        result_.bytes = packGlb(json_.dump(), buffer_);
        return std::move(result_);
    }

private:
    struct WrittenMesh {
        size_t index = kNone;
        /// By joint number. kNone stands for the mesh's own node, which holds any unweighted vertices.
        std::vector<BoneId> bones;
    };

    void addMaterial(const Material& material) {
        Json shading{{"baseColorFactor", {material.colour.r, material.colour.g, material.colour.b, 1}},
                     {"metallicFactor", 0}};
        const std::string& image = material.textureBytes;
        const bool png = image.starts_with("\x89PNG");
        if (png || image.starts_with("\xFF\xD8\xFF")) {
            const auto [entry, isNew] = textures_.try_emplace(image);
            if (isNew) {
                const size_t source = builder_.add("images", {{"bufferView", builder_.addView(image, 0)},
                                                              {"mimeType", png ? "image/png" : "image/jpeg"}});
                entry->second = builder_.add("textures", {{"source", source}});
            }
            shading["baseColorTexture"] = {{"index", entry->second}};
        } else if (!material.textureName.empty()) {
            result_.notes.push_back(phrase("The texture %1 was left out: it is missing, or neither PNG nor JPEG.",
                                           inQuotes(material.textureName)));
        }
        builder_.add("materials", {{"name", material.name}, {"pbrMetallicRoughness", shading}});
    }

    std::vector<BoneId> bonesOf(uint32_t mesh) const {
        if (!skeleton_.instances[mesh].skinned()) return {};
        const std::vector<Joint>& joints = skeleton_.skins[skeleton_.instances[mesh].skin].joints;
        std::vector<bool> used(joints.size());
        bool anyUnweighted = false;
        for (VertexId vertex = surface_.meshes[mesh].vertices.begin; vertex < surface_.meshes[mesh].vertices.end;
             ++vertex) {
            anyUnweighted = anyUnweighted || state_.rules.deformingCount(state_.weights[vertex]) == 0;
            for (const Influence& influence : state_.weights[vertex]) used[influence.bone] = true;
        }
        std::vector<BoneId> bones;
        for (BoneId bone = 0; bone < joints.size(); ++bone) {
            if (joints[bone].node != kNone && (used[bone] || joints[bone].membership == Membership::Member))
                bones.push_back(bone);
        }
        if (anyUnweighted) bones.emplace_back(kNone);
        return bones;
    }

    void addSkinSets(Json& attributes, std::span<const VertexId> vertices, std::span<const BoneId> bones) {
        SkinSets sets;
        Row slots;
        for (size_t i = 0; i < vertices.size(); ++i) {
            state_.rules.sharesOf(state_.weights[vertices[i]], slots);
            if (slots.empty()) slots.push_back({kNone, 1});
            for (Influence& slot : slots)
                slot.bone = uint32_t(std::ranges::lower_bound(bones, slot.bone) - bones.begin());
            sets.makeRoom(slots.size(), vertices.size());
            sets.set(i, slots);
        }
        builder_.addSkinSets(attributes, sets);
    }

    void addMorphTargets(Json& primitive, uint32_t mesh, std::span<const VertexId> vertices) {
        const Range range = surface_.meshes[mesh].vertices;
        for (const MorphTarget& morph : surface_.morphs) {
            if (morph.mesh != mesh) continue;
            std::vector<glm::vec3> byVertex(range.size(), glm::vec3(0));
            for (size_t i = 0; i < morph.vertices.size(); ++i)
                byVertex[morph.vertices[i] - range.begin] += morph.offsets[i];
            std::vector<glm::vec3> offsets(vertices.size());
            std::ranges::transform(vertices, offsets.begin(),
                                   [&](VertexId vertex) { return byVertex[vertex - range.begin]; });
            primitive["targets"].push_back({{"POSITION", builder_.addBoundedFloats(bytesOf(offsets), 3)}});
        }
    }

    Json primitiveOf(uint32_t mesh, uint32_t material, Range triangles, std::span<const BoneId> bones) {
        std::vector<uint32_t> numberOf(surface_.corners.size(), kNone);
        std::vector<uint32_t> indices;
        std::vector<VertexId> vertices;
        std::vector<glm::vec3> positions;
        std::vector<glm::vec3> normals;
        std::vector<glm::vec2> uvs;
        for (uint32_t triangle = triangles.begin; triangle < triangles.end; ++triangle) {
            for (const uint32_t index : surface_.cornerTriangles[triangle]) {
                if (numberOf[index] == kNone) {
                    const Corner& corner = surface_.corners[index];
                    numberOf[index] = uint32_t(vertices.size());
                    vertices.push_back(corner.vertex);
                    positions.push_back(surface_.positions[corner.vertex]);
                    normals.push_back(corner.unitNormal());
                    uvs.emplace_back(corner.uv.x, 1 - corner.uv.y);
                }
                indices.push_back(numberOf[index]);
            }
        }
        Json primitive{{"attributes",
                        {{"POSITION", builder_.addBoundedFloats(bytesOf(positions), 3)},
                         {"NORMAL", builder_.addFloats(bytesOf(normals), 3)},
                         {"TEXCOORD_0", builder_.addFloats(bytesOf(uvs), 2)}}},
                       {"indices", builder_.addIndices(indices)},
                       {"material", material}};
        if (!bones.empty()) addSkinSets(primitive["attributes"], vertices, bones);
        addMorphTargets(primitive, mesh, vertices);
        return primitive;
    }

    WrittenMesh addMesh(uint32_t mesh) {
        const Range patches = surface_.meshes[mesh].patches;
        if (patches.size() == 0) return {};
        WrittenMesh written{.bones = bonesOf(mesh)};
        Json json{{"name", skeleton_.instances[mesh].name}};
        for (uint32_t first = patches.begin, last = first; first < patches.end; first = last) {
            const uint32_t material = surface_.patches[first].material;
            while (last < patches.end && surface_.patches[last].material == material) ++last;
            const Range triangles{surface_.patches[first].triangles.begin, surface_.patches[last - 1].triangles.end};
            json["primitives"].push_back(primitiveOf(mesh, material, triangles, written.bones));
        }
        for (const MorphTarget& morph : surface_.morphs) {
            if (morph.mesh != mesh) continue;
            json["weights"].push_back(morph.savedWeight);
            json["extras"]["targetNames"].push_back(morph.name);
        }
        written.index = builder_.add("meshes", std::move(json));
        return written;
    }

    size_t addChild(size_t parent, Json node) {
        const size_t child = builder_.add("nodes", std::move(node));
        json_["nodes"][parent]["children"].push_back(child);
        return child;
    }

    size_t addSkin(const Instance& instance) {
        std::pair<std::vector<size_t>, std::string> skin;
        std::vector<glm::mat4> matrices;
        for (const BoneId bone : meshes_[instance.mesh].bones) {
            if (bone == kNone) {
                skin.first.push_back(addChild(instance.node, {{"name", instance.name + " (unweighted)"}}));
                matrices.push_back(instance.meshToNode);
                continue;
            }
            const Joint& joint = skeleton_.skins[instance.skin].joints[bone];
            skin.first.push_back(joint.node);
            matrices.push_back(joint.inverseBind);
        }
        skin.second = bytesOf(matrices);
        const auto [entry, isNew] = skins_.try_emplace(skin);
        if (isNew)
            entry->second = builder_.add(
                "skins", {{"joints", skin.first}, {"inverseBindMatrices", builder_.addMatrices(matrices)}});
        return entry->second;
    }

    size_t addInstance(const Instance& instance) {
        if (meshes_[instance.mesh].index == kNone) return kNone;
        Json node{{"name", instance.name}, {"mesh", meshes_[instance.mesh].index}};
        if (!instance.skinned()) {
            if (instance.meshToNode != glm::mat4(1)) setTransform(node, Transform::of(instance.meshToNode));
            return addChild(instance.node, std::move(node));
        }
        if (instance.placement != glm::mat4(1)) {
            result_.notes.push_back(
                phrase("glTF cannot set apart instances of one skin, so %1 was left out.", inQuotes(instance.name)));
            return kNone;
        }
        node["skin"] = addSkin(instance);
        return sceneNodes_.emplace_back(builder_.add("nodes", std::move(node)));
    }

    const State& state_;
    const Surface& surface_;
    const Skeleton& skeleton_;
    Json json_;
    std::string buffer_;
    Builder builder_{json_, buffer_, 0};
    std::vector<size_t> sceneNodes_;
    std::vector<WrittenMesh> meshes_;
    std::map<std::string_view, size_t> textures_;
    std::map<std::pair<std::vector<size_t>, std::string>, size_t> skins_;
    Patched result_;
};

}  // namespace

Patched exportGlb(const State& state) {
    return withJsonErrors([&] { return Exporter(state).run(); });
}

}  // namespace sinew::gltf
