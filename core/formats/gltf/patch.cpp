#include "core/base/parallel.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/formats/gltf/editor.h"
#include "core/formats/gltf/gltf_source.h"
#include "core/weights/rounding.h"

namespace sinew::gltf {
namespace {

/// glTFast, which imports glTF there, ignores the sparse part of weights.
bool isInUnityProject(const Path& file) {
    for (Path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (isPresent(folder / "ProjectSettings/ProjectVersion.txt")) return true;
    }
    return false;
}

}  // namespace

class Patcher {
public:
    Patcher(const GltfSource& source, const Changes& changes, DocumentEditor::Sparse sparse, Patched& patched)
        : source_(source),
          file_(*source.file_),
          changes_(changes),
          state_(changes.state()),
          skeleton_(*state_.skeleton),
          patched_(patched),
          sparse_(sparse),
          editor_(file_, sparse),
          nodes_(source.nodes_) {}

    void patch(const Path& target) {
        for (const Node& node : std::span(skeleton_.nodes).subspan(nodes_.size())) addNode(node);
        patched_.notes.append_range(changes_.notesOnAddedBones());
        joinAddedBones();
        for (MeshId mesh = 0; mesh < state_.surface().meshes.size(); ++mesh) {
            if (skeleton_.instances[mesh].skinned()) patchMesh(mesh);
        }
        editor_.setAttributes(attributes_);
        for (const auto& [skin, table] : tables_) writeSkin(table);
        for (const uint32_t node : source_.unshownUsers_) keepInStep(node);
        const Path folder = target.parent_path();
        for (const auto& [buffer, file] : file_.bufferFiles) keepBuffer(buffer, file, folder);
        const Json& images = memberOf(file_.json, "images");
        for (size_t image = 0; image < images.size(); ++image) {
            if (const auto relative = fileOfUri(textOf(images[image], "uri")))
                keepInReach("images", image, *relative, folder);
        }
        patched_.bytes = editor_.finish();
    }

private:
    /// A skin of the file, and the joints that this save adds to it.
    struct SkinTable {
        size_t index;
        std::vector<uint32_t> slots;  // By bone.
        std::vector<Joint> added;
        size_t slotCount = 0;
    };

    SkinTable& tableOf(MeshId mesh) {
        const Instance& instance = skeleton_.instances[mesh];
        const auto [entry, isNew] = tables_.try_emplace(instance.skin);
        SkinTable& table = entry->second;
        if (!isNew) return table;
        table.slots.assign(skeleton_.bones.size(), kNone);
        if (instance.skin >= source_.skins_.size()) {
            table.index = editor_.builder().add("skins", {{"joints", Json::array()}});
            editor_.json()["nodes"][nodes_[instance.node]]["skin"] = table.index;
            patched_.notes.push_back(phrase("%1 was given a skin.", inQuotes(instance.name)));
            // In glTF, a node is a bone only by being in a skin.
            for (BoneId bone = 0; bone < table.slots.size(); ++bone) {
                if (skeleton_.bones[bone].added &&
                    skeleton_.skins[instance.skin].joints[bone].membership != Membership::Impossible)
                    slotFor(table, mesh, bone);
            }
            return table;
        }
        table.index = source_.skins_[instance.skin];
        std::map<size_t, uint32_t> slotOfNode;
        for (const Json& joint : file_.item("skins", table.index)["joints"])
            slotOfNode.try_emplace(joint.get<size_t>(), table.slotCount++);
        for (BoneId bone = 0; bone < table.slots.size(); ++bone) {
            if (skeleton_.bones[bone].added) continue;
            const auto found = slotOfNode.find(nodes_[skeleton_.bones[bone].node]);
            if (found != slotOfNode.end()) table.slots[bone] = found->second;
        }
        return table;
    }

    uint32_t slotFor(SkinTable& table, MeshId mesh, BoneId bone) {
        if (table.slots[bone] != kNone) return table.slots[bone];
        const uint32_t skin = skeleton_.instances[mesh].skin;
        table.added.push_back(skeleton_.skins[skin].joints[bone]);
        if (skin < source_.skins_.size() && !skeleton_.bones[bone].added) {
            patched_.notes.push_back(phrase("The bone %1 was added to the skin of %2.",
                                            inQuotes(skeleton_.bones[bone].name),
                                            inQuotes(skeleton_.instances[mesh].name)));
        }
        return table.slots[bone] = uint32_t(table.slotCount++);
    }

    void addNode(const Node& node) {
        Json json{{"name", node.name}};
        setTransform(json, node.saved);
        nodes_.push_back(uint32_t(editor_.builder().add("nodes", std::move(json))));
        if (node.parent != kNone) {
            editor_.json()["nodes"][nodes_[node.parent]]["children"].push_back(nodes_.back());
        } else if (!memberOf(file_.json, "scenes").empty()) {
            editor_.json()["scenes"][source_.scene_]["nodes"].push_back(nodes_.back());
        }
    }

    /// A bone that carries no weight yet would otherwise be a plain node when the file is opened again.
    void joinAddedBones() {
        for (BoneId bone = 0; bone < skeleton_.bones.size(); ++bone) {
            for (MeshId mesh = 0; skeleton_.bones[bone].isStill && mesh < state_.surface().meshes.size(); ++mesh) {
                const uint32_t skin = skeleton_.instances[mesh].skin;
                if (skin < source_.skins_.size() &&
                    skeleton_.skins[skin].joints[bone].membership != Membership::Impossible)
                    slotFor(tableOf(mesh), mesh, bone);
            }
        }
    }

    std::vector<glm::mat4> inverseBindsOf(const Json& skin) const {
        std::vector<glm::mat4> matrices;
        if (skin.contains("inverseBindMatrices")) {
            matrices =
                valuesOf<glm::mat4>(bytesOf(readAccessor<float>(file_, countOf(skin, "inverseBindMatrices"), 16)));
        }
        matrices.resize(skin.at("joints").size(), glm::mat4(1));
        return matrices;
    }

    void writeSkin(const SkinTable& table) {
        if (table.added.empty()) return;
        Json skin = editor_.json()["skins"][table.index];
        std::vector<glm::mat4> matrices = inverseBindsOf(skin);
        for (const Joint& joint : table.added) {
            skin["joints"].push_back(nodes_[joint.node]);
            matrices.push_back(joint.inverseBind);
            // "skeleton" is optional, and has to be above every joint.
            NodeId above = joint.node;
            while (above != kNone && nodes_[above] != countOf(skin, "skeleton", kNone))
                above = skeleton_.nodes[above].parent;
            if (above == kNone) skin.erase("skeleton");
        }
        skin["inverseBindMatrices"] = editor_.builder().addMatrices(std::move(matrices));
        editor_.json()["skins"][table.index] = std::move(skin);
    }

    /// A node of another scene may have the same mesh on a skin of its own. That skin needs each new slot too, and
    /// gets a joint for it that stays still on the nearest one above.
    void keepInStep(uint32_t user) {
        const Json& node = file_.item("nodes", user);
        MeshId mesh = 0;
        const size_t meshes = state_.surface().meshes.size();
        while (mesh < meshes && source_.meshes_[changes_.sceneMesh(mesh)] != countOf(node, "mesh")) ++mesh;
        const auto found = mesh < meshes ? tables_.find(skeleton_.instances[mesh].skin) : tables_.end();
        if (found == tables_.end() || found->second.added.empty() || found->second.index == countOf(node, "skin") ||
            found->first >= source_.skins_.size())
            return;
        const SkinTable& table = found->second;
        Json skin = file_.referred(node, "skin", "skins");
        std::vector<glm::mat4> matrices = inverseBindsOf(skin);
        const size_t shared = std::min(matrices.size(), table.slotCount - table.added.size());
        if (shared == 0) return;
        // It is extended as it stands only if nothing else can notice.
        const auto skinOf = [](const Json& other) { return countOf(other, "skin", kNone); };
        const bool isAlone = std::ranges::count(file_.json["nodes"], skinOf(node), skinOf) == 1;
        skin["joints"].erase(skin["joints"].begin() + ptrdiff_t(shared), skin["joints"].end());
        matrices.resize(shared);
        for (size_t slot = shared; slot < table.slotCount; ++slot) {
            const auto bone = size_t(std::ranges::find(table.slots, slot) - table.slots.begin());
            BoneId above = bone < table.slots.size() ? BoneId(bone) : kNone;
            while (above != kNone && table.slots[above] >= shared) above = skeleton_.bones[above].parent;
            const size_t parent = above == kNone ? 0 : table.slots[above];
            const size_t joint = editor_.builder().add(
                "nodes", {{"name", bone < table.slots.size() ? skeleton_.bones[bone].name : "joint"}});
            editor_.json()["nodes"][file_.nodeIndex(skin["joints"][parent])]["children"].push_back(joint);
            skin["joints"].push_back(joint);
            matrices.push_back(matrices[parent]);
        }
        skin["inverseBindMatrices"] = editor_.builder().addMatrices(std::move(matrices));
        const size_t index = isAlone ? skinOf(node) : editor_.json()["skins"].size();
        editor_.json()["skins"][index] = std::move(skin);
        editor_.json()["nodes"][user]["skin"] = index;
        patched_.notes.push_back(phrase("Another scene shows %1 too, and its skin got the new joints as well.",
                                        inQuotes(skeleton_.instances[mesh].name)));
    }

    void patchMesh(MeshId mesh) {
        const size_t index = source_.meshes_[changes_.sceneMesh(mesh)];
        const Json& primitives = file_.item("meshes", index)["primitives"];
        for (size_t number = 0; number < primitives.size(); ++number) {
            const Range range = source_.primitives_[changes_.sceneMesh(mesh)][number];
            const auto vertices =
                std::span(state_.surface().byFileIndex)
                    .subspan(state_.surface().meshes[mesh].vertices.begin + range.begin, range.size());
            const Json& attributes = memberOf(primitives[number], "attributes");
            const bool losesSparse =
                sparse_ == DocumentEditor::Sparse::Never && std::ranges::any_of(attributes, [&](const Json& accessor) {
                    return editor_.hasOwnSparse(file_.item("accessors", accessor.get<size_t>()));
                });
            if (!losesSparse &&
                std::ranges::none_of(vertices, [&](VertexId vertex) { return changes_.isChanged(vertex); }))
                continue;
            const Primitive primitive(file_, primitives[number]);
            const float steps = primitive.keptWeightSteps();
            const SkinSets sets = newSets(mesh, primitive, attributes, vertices);
            for (size_t set = 0; set < sets.joints.size(); ++set) {
                const std::string joints = "JOINTS_" + std::to_string(set);
                const bool narrow =
                    std::ranges::max(sets.joints[set]) < 256 && typeOf(attributes, joints) != kUnsignedShort;
                const size_t type = narrow ? kUnsignedByte : kUnsignedShort;
                attributes_.push_back({index, number, joints, type, SkinSets::pack(sets.joints[set], type)});
                const size_t weightType = steps > 0 ? typeOf(attributes, "WEIGHTS_0") : kFloat;
                std::vector<uint32_t> whole;
                for (const float weight : steps > 0 ? std::span(sets.weights[set]) : std::span<const float>())
                    whole.push_back(uint32_t(std::lround(weight * steps)));
                attributes_.push_back(
                    {index, number, "WEIGHTS_" + std::to_string(set), weightType,
                     steps > 0 ? SkinSets::pack(whole, weightType) : std::string(bytesOf(sets.weights[set]))});
            }
        }
    }

    size_t typeOf(const Json& attributes, const std::string& name) const {
        return attributes.contains(name)
                   ? countOf(file_.referred(attributes, name.c_str(), "accessors"), "componentType")
                   : 0;
    }

    /// Integer weights become floats, so that an engine deforms them as the viewport did, unless they are compressed.
    SkinSets newSets(MeshId mesh, const Primitive& primitive, const Json& attributes,
                     std::span<const VertexId> vertices) {
        SkinSets sets;
        const float steps = primitive.keptWeightSteps();
        bool keepsBits = true;
        for (size_t set = 0; set < primitive.jointSets(); ++set) {
            const std::string weights = "WEIGHTS_" + std::to_string(set);
            sets.joints.push_back(primitive.read<uint32_t>("JOINTS_" + std::to_string(set), 4));
            sets.weights.push_back(primitive.read<float>(weights, 4));
            keepsBits =
                keepsBits && (steps > 0 || typeOf(attributes, weights) == kFloat) && !primitive.isCompressed(weights);
        }
        const auto isWritten = [&](VertexId vertex) { return !keepsBits || changes_.isChanged(vertex); };
        // Joints and sets are added first, so that the vertices can then be written side by side.
        SkinTable& table = tableOf(mesh);
        uint32_t most = 1;
        for (const VertexId vertex : vertices) {
            if (!isWritten(vertex)) continue;
            uint32_t count = 0;
            for (const Influence& influence : state_.weights[vertex]) {
                if (!state_.rules.bones[influence.bone].deforms) continue;
                slotFor(table, mesh, influence.bone);
                ++count;
            }
            most = std::max(most, count);
        }
        sets.makeRoom(most, vertices.size());
        parallelRanges(vertices.size(), 4096, [&](size_t begin, size_t end) {
            Row slots;
            for (size_t i = begin; i < end; ++i) {
                if (!isWritten(vertices[i])) continue;
                state_.rules.sharesOf(state_.weights[vertices[i]], slots);
                if (steps > 0) roundToSteps(slots, steps, [](BoneId) { return true; });
                for (Influence& slot : slots) slot.bone = table.slots[slot.bone];
                sets.set(i, slots);
            }
        });
        return sets;
    }

    /// The rest of the document describes the bytes that were opened, so it must get just those.
    void keepBuffer(size_t buffer, const Container::BufferFile& file, const Path& folder) {
        if (holds(folder / file.relative, file.content)) {
            patched_.buffers[folder / file.relative] = checksumOf(file.content);
        } else if (holds(file_.folder / file.relative, file.content)) {
            patched_.buffers[keepInReach("buffers", buffer, file.relative, folder)] = checksumOf(file.content);
        } else {
            editor_.json()["buffers"][buffer]["uri"] = kDataUri + toBase64(file_.buffers[buffer]);
            patched_.notes.push_back(
                phrase("%1 has changed or moved since it was opened, so the file now holds that data itself.",
                       inQuotes(utf8Of(file.relative))));
        }
    }

    /// Returns where the saved file will look for it.
    Path keepInReach(const char* array, size_t index, const Path& relative, const Path& folder) {
        if (bringAlong(relative, file_.folder, folder, patched_)) return folder / relative;
        const std::string uri = uriOfFile(relativeTo(file_.folder / relative, folder));
        editor_.json()[array][index]["uri"] = uri;
        patched_.notes.push_back(
            phrase("The file now refers to %1, which could not be copied beside it.", inQuotes(uri)));
        return file_.folder / relative;
    }

    const GltfSource& source_;
    const Container& file_;
    const Changes& changes_;
    const State& state_;
    const Skeleton& skeleton_;
    Patched& patched_;
    DocumentEditor::Sparse sparse_;
    DocumentEditor editor_;
    std::vector<uint32_t> nodes_;
    std::map<uint32_t, SkinTable> tables_;
    std::vector<DocumentEditor::Attribute> attributes_;
};

Patched GltfSource::patch(const Changes& changes, const Path& target) const {
    Patched patched;
    const auto sparse =
        file_->isGlb || isInUnityProject(target) ? DocumentEditor::Sparse::Never : DocumentEditor::Sparse::Allowed;
    withJsonErrors([&] { Patcher(*this, changes, sparse, patched).patch(target); });
    return patched;
}

}  // namespace sinew::gltf
