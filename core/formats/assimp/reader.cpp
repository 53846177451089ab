#include "core/formats/assimp/reader.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <bit>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "core/base/limits.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/formats/texture_file.h"
#include "core/rig/anatomy.h"

namespace sinew {
namespace {

glm::vec3 toGlm(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }
glm::mat4 toGlm(const aiMatrix4x4& matrix) { return glm::transpose(glm::make_mat4(&matrix.a1)); }

/// Converts each of Assimp's materials when a polygon first uses it.
class Materials {
public:
    Materials(const aiScene& source, Path folder, std::vector<Material>& materials)
        : source_(source), textures_(std::move(folder)), materials_(materials) {}

    uint32_t of(const aiMesh& mesh) {
        const auto [entry, isNew] = numbers_.try_emplace(mesh.mMaterialIndex, uint32_t(materials_.size()));
        if (isNew) materials_.push_back(convert(*source_.mMaterials[mesh.mMaterialIndex]));
        return entry->second;
    }

private:
    Material convert(const aiMaterial& source) const {
        aiString text;
        source.Get(AI_MATKEY_NAME, text);
        Material material{.name = text.C_Str()};
        if (aiColor4D colour; source.Get(AI_MATKEY_COLOR_DIFFUSE, colour) == AI_SUCCESS) {
            const glm::vec3 given(colour.r, colour.g, colour.b);
            if (!glm::any(glm::isnan(given))) material.colour = glm::clamp(given, 0.0f, 1.0f);
        }
        if (source.GetTexture(aiTextureType_DIFFUSE, 0, &text) != AI_SUCCESS &&
            source.GetTexture(aiTextureType_BASE_COLOR, 0, &text) != AI_SUCCESS) {
            return material;
        }
        material.textureName = validUtf8(text.C_Str());
        material.textureBytes = imageNamed(text);
        // The texture takes the colour's place, whatever was left in that.
        if (!material.textureBytes.empty()) material.colour = glm::vec3(1);
        aiString opacity;
        const bool hasOpacity = source.GetTexture(aiTextureType_OPACITY, 0, &opacity) == AI_SUCCESS;
        // Elsewhere, games keep gloss in the alpha.
        material.isCutOut =
            hasOpacity || hasWord(validUtf8(material.name),
                                  R"(\w*hair\w*|\w*lash\w*|\w*brows?|beard|fur|opacity|alpha|transparen\w*)");
        if (hasOpacity && opacity != text) material.opacityBytes = imageNamed(opacity);
        return material;
    }

    std::string imageNamed(const aiString& name) const {
        const aiTexture* embedded = source_.GetEmbeddedTexture(name.C_Str());
        if (embedded == nullptr || embedded->mHeight != 0 || embedded->pcData == nullptr)
            return textures_.find(validUtf8(name.C_Str()));
        return {reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth};
    }

    const aiScene& source_;
    TextureFinder textures_;
    std::vector<Material>& materials_;
    std::map<unsigned, uint32_t> numbers_;
};

template <typename VertexOf>
void addPolygons(const aiMesh& source, uint32_t material, VertexOf vertexOf, FileMesh& mesh) {
    const auto first = uint32_t(mesh.corners.size());
    mesh.corners.reserve(first + source.mNumVertices);
    for (unsigned i = 0; i < source.mNumVertices; ++i) {
        mesh.corners.push_back(
            Corner::of(vertexOf(i), source.HasNormals() ? toGlm(source.mNormals[i]) : glm::vec3(0),
                       source.HasTextureCoords(0) ? toGlm(source.mTextureCoords[0][i]) : glm::vec3(0)));
    }
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        if (face.mNumIndices < 3) continue;
        for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
            if (index >= source.mNumVertices)
                throw Error(phrase("a polygon uses a vertex that its mesh does not have"));
            mesh.polygons.items.push_back(first + index);
        }
        mesh.polygons.closeGroup();
        mesh.polygonMaterials.push_back(material);
    }
}

const aiScene& orThrow(const aiScene* scene, const Assimp::Importer& importer) {
    if (scene == nullptr || scene->mRootNode == nullptr)
        throw Error(phrase("Assimp cannot read it: %1", validUtf8(importer.GetErrorString())));
    return *scene;
}

/// Parents first, each with its parent's number.
std::vector<std::pair<const aiNode*, NodeId>> nodesOf(const aiScene& source) {
    std::vector<std::pair<const aiNode*, NodeId>> nodes;
    std::vector<std::pair<const aiNode*, NodeId>> open{{source.mRootNode, kNone}};
    while (!open.empty()) {
        const aiNode& node = *nodes.emplace_back(open.back()).first;
        open.pop_back();
        for (unsigned child = node.mNumChildren; child-- > 0;)
            open.emplace_back(node.mChildren[child], NodeId(nodes.size() - 1));
    }
    requireAtMost(nodes.size(), kMaxNodes, "nodes");
    return nodes;
}

using NodesByName = std::map<std::string, NodeId>;

void addMorphs(const aiMesh& source, uint32_t firstVertex, Scene& scene) {
    for (const aiAnimMesh* target : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
        if (!target->HasPositions() || target->mNumVertices != source.mNumVertices) continue;
        MorphTarget morph{.name = target->mName.C_Str(), .mesh = uint32_t(scene.meshes.size())};
        for (unsigned i = 0; i < source.mNumVertices; ++i) {
            if (target->mVertices[i] == source.mVertices[i]) continue;
            morph.vertices.emplace_back(firstVertex + i);
            morph.offsets.push_back(toGlm(target->mVertices[i] - source.mVertices[i]));
        }
        scene.morphs.push_back(std::move(morph));
    }
}

void addMeshOfNode(const aiScene& source, const aiNode& node, NodeId id, const NodesByName& byName,
                   Materials& materials, Scene& scene) {
    SceneMesh mesh;
    SceneSkin skin;
    std::vector<std::pair<uint32_t, Influence>> weights;
    std::map<std::array<uint32_t, 3>, uint32_t> vertexAt;
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
        const aiMesh& part = *source.mMeshes[index];
        const auto first = uint32_t(mesh.geometry.positions.size());
        // Assimp gives each corner of an OBJ a vertex of its own.
        const bool joins = !part.HasBones() && part.mNumAnimMeshes == 0;
        std::vector<uint32_t> vertexOf;
        for (const aiVector3D& position : std::span(part.mVertices, part.mNumVertices)) {
            const auto next = uint32_t(mesh.geometry.positions.size());
            vertexOf.push_back(
                joins
                    ? vertexAt.try_emplace(std::bit_cast<std::array<uint32_t, 3>>(toGlm(position)), next).first->second
                    : next);
            if (vertexOf.back() == next) mesh.geometry.positions.push_back(toGlm(position));
        }
        addPolygons(part, materials.of(part), [&](unsigned i) { return vertexOf[i]; }, mesh.geometry);
        addMorphs(part, first, scene);
        for (const aiBone* bone : std::span(part.mBones, part.mNumBones)) {
            const auto joint = byName.find(bone->mName.C_Str());
            if (joint == byName.end())
                throw Error(phrase("the bone %1 has no node", inQuotes(validUtf8(bone->mName.C_Str()))));
            for (const auto& [vertex, weight] : std::span(bone->mWeights, bone->mNumWeights)) {
                if (vertex < part.mNumVertices)
                    weights.push_back({first + vertex, {uint32_t(skin.joints.size()), weight}});
            }
            skin.joints.push_back(joint->second);
            skin.inverseBinds.push_back(toGlm(bone->mOffsetMatrix));
        }
    }
    mesh.weights = Grouped<Influence>::collect(mesh.geometry.positions.size(), [&](auto emit) {
        for (const auto& [vertex, influence] : weights) emit(vertex, influence);
    });
    const uint32_t skinNumber = skin.joints.empty() ? kNone : uint32_t(scene.skins.size());
    scene.instances.push_back({.mesh = uint32_t(scene.meshes.size()), .node = id, .skin = skinNumber});
    if (!skin.joints.empty()) scene.skins.push_back(std::move(skin));
    scene.meshes.push_back(std::move(mesh));
}

Clip convertClip(const aiAnimation& animation, const NodesByName& byName) {
    const double ticksPerSecond = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25;
    std::vector<Track> tracks;
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
        const auto node = byName.find(channel->mNodeName.C_Str());
        const auto add = [&](Track::Property property, auto keys, auto valueOf) {
            if (keys.empty() || node == byName.end()) return;
            Track& track = tracks.emplace_back(Track{.target = node->second, .property = property});
            for (const auto& key : keys) {
                track.seconds.push_back(float(key.mTime / ticksPerSecond));
                track.values.push_back(valueOf(key.mValue));
            }
        };
        const auto vector = [](const aiVector3D& value) { return glm::vec4(toGlm(value), 0); };
        add(Track::Property::Translation, std::span(channel->mPositionKeys, channel->mNumPositionKeys), vector);
        add(Track::Property::Scale, std::span(channel->mScalingKeys, channel->mNumScalingKeys), vector);
        add(Track::Property::Rotation, std::span(channel->mRotationKeys, channel->mNumRotationKeys),
            [](const aiQuaternion& value) { return glm::vec4(value.x, value.y, value.z, value.w); });
    }
    return keyedClip(animation.mName.C_Str(), std::move(tracks));
}

}  // namespace

void readMaterials(std::string_view copy, const Path& folder, std::vector<Material>& materials,
                   std::span<std::vector<uint32_t>> numbers) {
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_WEIGHTS, false);
    const aiScene& source = orThrow(importer.ReadFileFromMemory(copy.data(), copy.size(), 0, "fbx"), importer);
    Materials converted(source, folder, materials);
    for (std::vector<uint32_t>& ofMesh : numbers) std::ranges::fill(ofMesh, kNone);
    for (const auto& [node, parent] : nodesOf(source)) {
        const std::optional<double> mesh = parseNumber(node->mName.C_Str());
        if (!mesh || *mesh < 0 || *mesh >= double(numbers.size())) continue;
        for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
            const aiMesh& part = *source.mMeshes[index];
            // Assimp's reading of ASCII numbers is not exact.
            for (const aiVector3D& tag : std::span(part.mVertices, part.mNumVertices))
                numbers[size_t(*mesh)].at(size_t(std::lround(tag.x))) = converted.of(part);
        }
    }
    if (std::ranges::any_of(numbers, [](const auto& ofMesh) { return std::ranges::contains(ofMesh, uint32_t(kNone)); }))
        throw Error(phrase("Assimp mislaid a material"));
}

Scene readWithAssimp(const Path& path) {
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, false);
    const aiScene& source =
        orThrow(importer.ReadFile(utf8Of(systemPathOf(path)), aiProcess_ValidateDataStructure), importer);

    Scene scene;
    NodesByName byName;
    const auto nodes = nodesOf(source);
    for (const auto& [node, parent] : nodes) {
        byName.try_emplace(node->mName.C_Str(), NodeId(scene.nodes.size()));
        scene.nodes.push_back(
            {.name = node->mName.C_Str(), .parent = parent, .saved = Transform::of(toGlm(node->mTransformation))});
    }
    Materials materials(source, path.parent_path(), scene.materials);
    for (NodeId id = 0; id < nodes.size(); ++id) {
        if (nodes[id].first->mNumMeshes > 0) addMeshOfNode(source, *nodes[id].first, id, byName, materials, scene);
    }
    for (const aiAnimation* animation : std::span(source.mAnimations, source.mNumAnimations)) {
        scene.clips.push_back(convertClip(*animation, byName));
    }
    return scene;
}

}  // namespace sinew
