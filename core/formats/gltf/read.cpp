#include <glm/gtc/type_ptr.hpp>

#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/formats/gltf/builder.h"
#include "core/formats/gltf/gltf_source.h"
#include "core/formats/gltf/surface_reader.h"

namespace sinew::gltf {
namespace {

Transform transformOf(const Json& node) {
    if (node.contains("matrix"))
        return Transform::of(glm::make_mat4(node["matrix"].get<std::array<float, 16>>().data()));
    const auto translation = node.value("translation", std::array{0.0f, 0.0f, 0.0f});
    const auto [x, y, z, w] = node.value("rotation", std::array{0.0f, 0.0f, 0.0f, 1.0f});
    const auto scale = node.value("scale", std::array{1.0f, 1.0f, 1.0f});
    return {glm::make_vec3(translation.data()), glm::normalize(glm::quat(w, x, y, z)), glm::make_vec3(scale.data())};
}

const Json& lowerLevelsOf(const Json& node) {
    return memberOf(memberOf(memberOf(node, "extensions"), "MSFT_lod"), "ids");
}

/// Patching keeps what it does not know, but it must understand all that says where vertices are.
void checkExtensions(const Json& json, std::vector<std::string>& notes) {
    for (const Json& entry : memberOf(json, "extensionsRequired")) {
        const auto name = entry.get<std::string>();
        const auto mentions = [&](const char* word) { return lowerAscii(name).contains(word); };
        if (std::ranges::any_of(std::array{"khr_draco_mesh_compression", "_meshopt_compression",
                                           "khr_mesh_quantization", "msft_lod", "material", "texture", "light", "vrm"},
                                mentions))
            continue;
        if (mentions("compression"))
            throw Error(phrase("it needs the extension %1, which Sinew cannot read", inQuotes(name)));
        notes.push_back(phrase("The extension %1 is kept in the file, but not shown.", inQuotes(name)));
    }
}

void addWeights(const Primitive& primitive, Grouped<Influence>& rows) {
    SkinSets sets;
    for (size_t set = 0; set < primitive.jointSets(); ++set) {
        requireAtMost(4 * (set + 1), kMaxInfluences, "bones on one vertex");
        sets.joints.push_back(primitive.read<uint32_t>("JOINTS_" + std::to_string(set), 4));
        sets.weights.push_back(primitive.read<float>("WEIGHTS_" + std::to_string(set), 4));
    }
    for (size_t vertex = 0; vertex < primitive.vertexCount(); ++vertex) {
        for (size_t set = 0; set < sets.joints.size(); ++set) {
            for (size_t at = 4 * vertex; at < 4 * vertex + 4; ++at) {
                if (sets.weights[set][at] != 0) rows.items.push_back({sets.joints[set][at], sets.weights[set][at]});
            }
        }
        rows.closeGroup();
    }
}

}  // namespace

class Reader {
public:
    Reader(GltfSource& source, Scene& scene)
        : source_(source), file_(*source.file_), scene_(scene), surfaces_(file_, scene.materials) {}

    void read() {
        scene_.newJoints = Membership::OnRequest;
        checkExtensions(file_.json, scene_.notes);
        readNodes();
        const std::vector<bool> shown = nodesInScene();
        for (NodeId node = 0; node < shown.size(); ++node) {
            const Json& json = file_.item("nodes", source_.nodes_[node]);
            if (shown[node] && json.contains("mesh")) addInstance(node, json);
        }
        // A skin that no mesh uses yet still says which nodes are bones.
        for (const Json& skin : memberOf(file_.json, "skins")) {
            for (const NodeId joint : jointsOf(skin)) {
                if (shown[joint]) scene_.limbs.push_back(joint);
            }
        }
        for (const Json& animation : memberOf(file_.json, "animations")) readClip(animation);
    }

private:
    size_t nodeIndex(const Json& number) const {
        const size_t index = countOf({{"node", number}}, "node");
        file_.item("nodes", index);
        return index;
    }

    void readNodes() {
        const Json& nodes = memberOf(file_.json, "nodes");
        std::vector<uint32_t> parents(nodes.size(), kNone);
        for (uint32_t index = 0; index < nodes.size(); ++index) {
            for (const Json& child : memberOf(nodes[index], "children")) {
                const uint32_t earlier = std::exchange(parents[nodeIndex(child)], index);
                if (earlier != kNone && earlier != index) throw Error(phrase("node %1 has two parents", child.dump()));
            }
        }
        // A lower level of detail is in no scene, and stands in for the node that lists it.
        std::vector<uint32_t> levels(nodes.size(), kNone);
        for (uint32_t index = 0; index < nodes.size(); ++index) {
            uint32_t level = 0;
            for (const Json& lower : lowerLevelsOf(nodes[index])) {
                levels[index] = 0;
                levels[nodeIndex(lower)] = ++level;
                if (parents[nodeIndex(lower)] == kNone) parents[nodeIndex(lower)] = parents[index];
            }
        }
        source_.nodes_ = parentsFirst(parents);
        nodeOf_.resize(nodes.size());
        for (const uint32_t index : source_.nodes_) {
            nodeOf_[index] = NodeId(scene_.nodes.size());
            const Json& node = file_.item("nodes", index);
            const std::string name = textOf(node, "name");
            scene_.nodes.push_back({.name = name.empty() ? "node" + std::to_string(index) : name,
                                    .parent = parents[index] == kNone ? kNone : nodeOf_[parents[index]],
                                    .saved = transformOf(node),
                                    .lod = levels[index]});
        }
    }

    std::vector<bool> nodesInScene() const {
        const bool noScene = memberOf(file_.json, "scenes").empty();
        std::vector<bool> shown(scene_.nodes.size(), noScene);
        if (noScene) return shown;
        for (const Json& root : memberOf(file_.item("scenes", countOf(file_.json, "scene", 0)), "nodes"))
            shown[nodeOf_[nodeIndex(root)]] = true;
        const auto showChildren = [&] {
            for (NodeId node = 0; node < shown.size(); ++node) {
                if (scene_.nodes[node].parent != kNone && shown[scene_.nodes[node].parent]) shown[node] = true;
            }
        };
        showChildren();
        for (NodeId node = 0; node < shown.size(); ++node) {
            for (const Json& lower : lowerLevelsOf(file_.item("nodes", source_.nodes_[node])))
                shown[nodeOf_[nodeIndex(lower)]] = shown[nodeOf_[nodeIndex(lower)]] || shown[node];
        }
        showChildren();
        return shown;
    }

    std::vector<NodeId> jointsOf(const Json& skin) const {
        std::vector<NodeId> joints;
        for (const Json& joint : memberOf(skin, "joints")) joints.push_back(nodeOf_[nodeIndex(joint)]);
        return joints;
    }

    uint32_t skinFor(uint32_t index) {
        const auto [entry, isNew] = skinOf_.try_emplace(index, uint32_t(scene_.skins.size()));
        if (!isNew) return entry->second;
        const Json& json = file_.item("skins", index);
        SceneSkin skin{.joints = jointsOf(json)};
        if (skin.joints.empty() || !json["joints"].is_array())
            throw Error(phrase("skin %1 has no joints", std::to_string(index)));
        if (json.contains("inverseBindMatrices")) {
            skin.inverseBinds =
                valuesOf<glm::mat4>(bytesOf(readAccessor<float>(file_, countOf(json, "inverseBindMatrices"), 16)));
            if (skin.inverseBinds.size() < skin.joints.size())
                throw Error(phrase("a skin has fewer bind matrices than joints"));
        }
        skin.inverseBinds.resize(skin.joints.size(), glm::mat4(1));
        scene_.skins.push_back(std::move(skin));
        source_.skins_.push_back(index);
        return entry->second;
    }

    void addInstance(NodeId node, const Json& json) {
        const auto index = uint32_t(countOf(json, "mesh"));
        if (!meshOf_.contains(index)) meshOf_[index] = readMesh(index, json);
        if (meshOf_[index] == kNone) return;
        const uint32_t skin = json.contains("skin") ? skinFor(uint32_t(countOf(json, "skin"))) : kNone;
        scene_.instances.push_back({.mesh = meshOf_[index], .node = node, .skin = skin});
    }

    uint32_t readMesh(uint32_t index, const Json& node) {
        const Json& json = file_.item("meshes", index);
        if (!memberOf(json, "primitives").is_array())
            throw Error(phrase("mesh %1 has no primitives", std::to_string(index)));
        const auto number = uint32_t(scene_.meshes.size());
        const size_t firstMorph = scene_.morphs.size();
        SceneMesh mesh;
        std::vector<glm::vec3>& positions = mesh.geometry.positions;
        for (const Json& source : json["primitives"]) {
            const Primitive primitive(file_, source);
            if (primitive.vertexCount() == 0) continue;
            requireAtMost(vertices_ += primitive.vertexCount(), kMaxVertices, "vertices");
            const auto first = uint32_t(positions.size());
            const auto points = valuesOf<glm::vec3>(bytesOf(primitive.read<float>("POSITION", 3)));
            positions.append_range(points);
            addWeights(primitive, mesh.weights);
            addMorphs(source, firstMorph, {first, uint32_t(positions.size())});
            surfaces_.addPrimitive(source, primitive, first, mesh.geometry);
        }
        if (positions.empty()) return kNone;
        nameMorphs(json, node, firstMorph);
        morphsOf_[index] = {uint32_t(firstMorph), uint32_t(scene_.morphs.size())};
        scene_.meshes.push_back(std::move(mesh));
        source_.meshes_.emplace_back(index);
        return number;
    }

    void addMorphs(const Json& primitive, size_t firstMorph, Range vertices) {
        size_t next = firstMorph;
        for (const Json& target : memberOf(primitive, "targets")) {
            if (next == scene_.morphs.size()) scene_.morphs.push_back({.mesh = uint32_t(scene_.meshes.size())});
            MorphTarget& morph = scene_.morphs[next++];
            if (!target.contains("POSITION")) continue;
            const auto offsets =
                valuesOf<glm::vec3>(bytesOf(readAccessor<float>(file_, countOf(target, "POSITION"), 3)));
            if (offsets.size() != vertices.size())
                throw Error(phrase("a morph target does not have one element for each vertex"));
            for (uint32_t i = 0; i < offsets.size(); ++i) {
                if (offsets[i] == glm::vec3(0)) continue;
                morph.vertices.emplace_back(vertices.begin + i);
                morph.offsets.push_back(offsets[i]);
            }
        }
    }

    void nameMorphs(const Json& mesh, const Json& node, size_t firstMorph) {
        const Json* names = &memberOf(memberOf(mesh, "extras"), "targetNames");
        if (names->is_null()) names = &memberOf(memberOf(mesh["primitives"][0], "extras"), "targetNames");
        const Json& weights = memberOf(node.contains("weights") ? node : mesh, "weights");
        for (size_t i = 0; firstMorph + i < scene_.morphs.size(); ++i) {
            MorphTarget& morph = scene_.morphs[firstMorph + i];
            if (names->is_array() && i < names->size() && (*names)[i].is_string())
                morph.name = (*names)[i].get<std::string>();
            if (i < weights.size()) morph.savedWeight = weights.at(i).get<float>();
        }
    }

    /// Assimp would drop stepped and cubic interpolation.
    void readClip(const Json& animation) {
        std::vector<Track> tracks;
        for (const Json& channel : memberOf(animation, "channels")) {
            const Json& target = memberOf(channel, "target");
            if (!target.contains("node")) continue;
            addTracks(animation.at("samplers").at(countOf(channel, "sampler")), nodeIndex(target["node"]),
                      textOf(target, "path"), tracks);
        }
        scene_.clips.push_back(keyedClip(textOf(animation, "name"), std::move(tracks)));
    }

    void addTracks(const Json& sampler, size_t node, const std::string& path, std::vector<Track>& tracks) {
        static constexpr std::array<std::string_view, 4> kPaths{"translation", "rotation", "scale", "weights"};
        static constexpr std::array<size_t, 4> kWidths{3, 4, 3, 1};
        const size_t kind = std::ranges::find(kPaths, path) - kPaths.begin();
        if (kind == kPaths.size()) return;
        Track track{.property = Track::Property(kind),
                    .seconds = readAccessor<float>(file_, countOf(sampler, "input"), 1)};
        if (textOf(sampler, "interpolation") == "STEP") track.interpolation = Track::Interpolation::Step;
        if (textOf(sampler, "interpolation") == "CUBICSPLINE") track.interpolation = Track::Interpolation::Cubic;

        Range targets{nodeOf_[node], nodeOf_[node] + 1};
        if (track.property == Track::Property::Morph)
            targets = morphsOf_[uint32_t(countOf(file_.item("nodes", node), "mesh", kNone))];
        const size_t width = kWidths[kind];
        const std::vector<float> output = readAccessor<float>(file_, countOf(sampler, "output"), width);
        const size_t values = track.seconds.size() * (track.interpolation == Track::Interpolation::Cubic ? 3 : 1);
        if (output.size() < values * width * targets.size())
            throw Error(phrase("an animation has fewer values than keys"));
        for (track.target = targets.begin; track.target < targets.end && values > 0; ++track.target) {
            track.values.assign(values, glm::vec4(0));
            for (size_t value = 0; value < values; ++value) {
                std::copy_n(&output[(value * targets.size() + track.target - targets.begin) * width], width,
                            glm::value_ptr(track.values[value]));
            }
            tracks.push_back(track);
        }
    }

    GltfSource& source_;
    const Container& file_;
    Scene& scene_;
    SurfaceReader surfaces_;
    // By the file's index.
    std::vector<NodeId> nodeOf_;
    std::map<uint32_t, uint32_t> meshOf_;
    std::map<uint32_t, uint32_t> skinOf_;
    std::map<uint32_t, Range> morphsOf_;
    size_t vertices_ = 0;
};

GltfSource::GltfSource(std::string bytes, const Path& path, Scene& scene) {
    withJsonErrors([&] {
        file_ = std::make_shared<const Container>(std::move(bytes), path.parent_path());
        Reader(*this, scene).read();
    });
}

bool GltfSource::recognizes(std::string_view bytes) { return looksLikeGltf(bytes); }
std::string GltfSource::format() const { return file_->isGlb ? "glTF 2.0, binary" : "glTF 2.0"; }
const std::string& GltfSource::bytes() const { return file_->bytes; }
Checksums GltfSource::buffers() const {
    Checksums checksums;
    for (const auto& [buffer, file] : file_->bufferFiles)
        checksums[file_->folder / file.relative] = checksumOf(file.content);
    return checksums;
}

bool GltfSource::fits(const std::string& extension) const {
    return file_->isGlb ? extension == ".glb" || extension == ".vrm" : extension == ".gltf";
}

}  // namespace sinew::gltf
