#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/deform/bind_places.h"
#include "core/formats/fbx/byte_order.h"
#include "core/formats/fbx/fbx_source.h"
#include "core/formats/fbx/maker.h"
#include "core/formats/fbx/placement.h"

namespace sinew::fbx {

/// One bone's weights on a mesh, by the file's vertex numbers, in order.
struct Column {
    std::vector<int32_t> indexes;
    std::vector<double> weights;

    bool empty() const { return indexes.empty(); }
    void reserve(size_t count) {
        indexes.reserve(count);
        weights.reserve(count);
    }
    void add(int32_t index, double weight) {
        indexes.push_back(index);
        weights.push_back(weight);
    }
};

namespace {

std::vector<Column> changedColumns(const Changes& changes, MeshId mesh, std::vector<bool>& touched) {
    const State& state = changes.state();
    const Range vertices = state.surface().meshes[mesh].vertices;
    std::vector<Column> columns(state.skeleton->bones.size());
    touched.assign(columns.size(), false);
    // Fresh memory is most of what a large save costs, so no column may grow by copying.
    std::vector<size_t> counts(columns.size());
    for (VertexId vertex = vertices.begin; vertex < vertices.end; ++vertex) {
        if (!changes.isChanged(vertex)) continue;
        for (const Influence& old : changes.inFile()[vertex]) touched[old.bone] = true;
        for (const Influence& influence : state.weights[vertex]) ++counts[influence.bone];
    }
    for (auto [column, count] : std::views::zip(columns, counts)) column.reserve(count);
    for (uint32_t index = 0; index < vertices.size(); ++index) {
        const VertexId vertex = state.surface().vertexOf(mesh, index);
        if (!changes.isChanged(vertex)) continue;
        double sum = 0;
        for (const auto& [bone, weight] : state.weights[vertex]) sum += state.rules.bones[bone].deforms ? weight : 0;
        // Weights that sum to 1 as floats go in as they are, and so come back bit for bit.
        if (std::abs(sum - 1) < 5e-7) sum = 1;
        for (const auto& [bone, weight] : state.weights[vertex]) {
            if (!state.rules.bones[bone].deforms) continue;
            columns[bone].add(int32_t(index), weight / sum);
            touched[bone] = true;
        }
    }
    return columns;
}

std::vector<double> numbersOf(const glm::dmat4& matrix) {
    return {glm::value_ptr(matrix), glm::value_ptr(matrix) + 16};
}

/// Those that the file had; a record that was made here cannot be read back.
std::set<int64_t> nodesListedIn(const Record& pose) {
    std::set<int64_t> ids;
    for (const Record& entry : pose.children) {
        const Record* node = entry.find("Node");
        if (node != nullptr && !node->at(0).data.empty()) ids.insert(node->at(0).integer());
    }
    return ids;
}

}  // namespace

class Patcher {
public:
    Patcher(const FbxSource& source, const Changes& changes)
        : source_(source),
          changes_(changes),
          skeleton_(*changes.state().skeleton),
          tree_(source.tree_),
          maker_(source.tree_) {
        for (const Object* model : source.models_) modelIds_.push_back(model->id);
    }

    std::string patch(std::vector<std::string>& notes) {
        while (modelIds_.size() < skeleton_.nodes.size()) addNode(NodeId(modelIds_.size()));
        notes.append_range(changes_.notesOnAddedBones());
        for (MeshId mesh = 0; mesh < changes_.state().surface().meshes.size(); ++mesh) {
            if (changes_.isMeshChanged(mesh)) patchMesh(mesh, notes);
        }
        append("Objects", newObjects_);
        append("Connections", newConnections_);
        std::vector<Record>& connections = tree_.root.find("Connections")->children;
        connections.insert(connections.begin(), leadingConnections_.begin(), leadingConnections_.end());
        raiseCounts();
        return source_.swapped_.empty() ? write(tree_) : inOtherByteOrder(write(tree_));
    }

private:
    int64_t addObject(std::string_view type, Maker::Name name, const char* subtype, std::vector<Record> children) {
        while (source_.objects_.withId(++lastId_) != nullptr) {
        }
        newObjects_.push_back(maker_.group(type, {lastId_, std::move(name), subtype}, 1, std::move(children)));
        return lastId_;
    }

    void connect(int64_t child, int64_t parent) { newConnections_.push_back(maker_.connection(child, parent)); }

    void addNode(NodeId id) {
        const Node& node = skeleton_.nodes[id];
        const bool isBone = std::ranges::contains(skeleton_.bones, id, &Bone::node);
        const char* kind = isBone ? "LimbNode" : "Null";
        const int64_t attribute = addObject("NodeAttribute", {"NodeAttribute", node.name}, kind,
                                            {maker_.leaf("TypeFlags", {isBone ? "Skeleton" : "Null"}, 2)});
        std::vector properties{maker_.leaf("P", {"InheritType", "enum", "", "", 1}, 3),
                               maker_.leaf("P", {"DefaultAttributeIndex", "int", "Integer", "", 0}, 3)};
        const Placement::Channels channels = Placement::channelsOf(node.saved);
        for (size_t i = 0; i < channels.size() && node.saved != Transform{}; ++i) {
            const std::string name(Placement::kChannels[i]);
            properties.push_back(
                maker_.leaf("P", {name, name, "", "A", channels[i].x, channels[i].y, channels[i].z}, 3));
        }
        const int64_t model =
            addObject("Model", {"Model", node.name}, kind,
                      {maker_.leaf("Version", {232}, 2), maker_.group("Properties70", {}, 2, properties),
                       maker_.leaf("Culling", {"CullingOff"}, 2)});
        connect(model, node.parent == kNone ? 0 : modelIds_[node.parent]);
        connect(attribute, model);
        modelIds_.push_back(model);
    }

    /// An emptied cluster stays, for its bind matrix, and has neither array.
    void setColumn(Record& cluster, const Column& column) {
        const auto isArray = [](const Record& child) { return child.name == "Indexes" || child.name == "Weights"; };
        std::vector<Record>& children = cluster.children;
        const ptrdiff_t place =
            std::ranges::find_if(children,
                                 [&](const Record& child) { return isArray(child) || child.name == "Transform"; }) -
            children.begin();
        std::erase_if(children, isArray);
        if (column.empty()) return;
        maker_.open(cluster, 1);
        children.insert(children.begin() + place,
                        {maker_.array("Indexes", column.indexes, 2), maker_.array("Weights", column.weights, 2)});
    }

    /// Keeps the cluster's own numbers for the vertices that did not change.
    void rewriteCluster(const Object& cluster, MeshId mesh, const Column& changed, bool touched) {
        const Surface& surface = changes_.state().surface();
        const auto indexes = cluster.record->array<int32_t>("Indexes");
        const auto isKept = [&](int32_t index) {
            return uint32_t(index) < surface.meshes[mesh].vertices.size() &&
                   !changes_.isChanged(surface.vertexOf(mesh, uint32_t(index)));
        };
        const auto keptCount = size_t(std::ranges::count_if(indexes, isKept));
        if (!touched && keptCount == indexes.size()) return;
        Record& record = tree_.root.find("Objects")->children[cluster.position];
        if (keptCount == 0) {
            setColumn(record, changed);
            return;
        }
        const auto weights = cluster.record->array<double>("Weights");
        std::vector<std::pair<int32_t, double>> kept;
        kept.reserve(keptCount);
        for (size_t i = 0; i < weights.size(); ++i) {
            if (isKept(indexes[i])) kept.emplace_back(indexes[i], weights[i]);
        }
        if (!std::ranges::is_sorted(kept)) std::ranges::sort(kept, {}, &std::pair<int32_t, double>::first);
        Column merged;
        merged.reserve(kept.size() + changed.indexes.size());
        auto old = kept.begin();
        for (const auto [index, weight] : std::views::zip(changed.indexes, changed.weights)) {
            for (; old != kept.end() && old->first < index; ++old) merged.add(old->first, old->second);
            merged.add(index, weight);
        }
        for (; old != kept.end(); ++old) merged.add(old->first, old->second);
        setColumn(record, merged);
    }

    /// In the file's world, where each node stood when the mesh was bound.
    std::vector<glm::dmat4> boundMatrices(MeshId mesh) const {
        const Instance& instance = skeleton_.instances[mesh];
        const Skin& skin = skeleton_.skins[instance.skin];
        const glm::dmat4 toFile = glm::inverse(glm::dmat4(skeleton_.fileToWorld));
        std::vector<glm::dmat4> bound;
        for (const Node& node : skeleton_.nodes) bound.push_back(toFile * glm::dmat4(node.bindWorld));
        const std::vector<glm::mat4> fit = fitOf(*changes_.state().rig, skeleton_, mesh);
        glm::dmat4 meshBind = toFile * glm::dmat4(skin.meshBind);
        // Blender cannot bind a bone with a scale. So a new skeleton's holder is said to have been moved and scaled,
        // or with none the mesh, which three.js does not understand.
        if (const NodeId holder = skeleton_.nodes[skeleton_.bones.front().node].parent; !fit.empty() && skin.added) {
            const bool holderMoves = holder != kNone && skeleton_.nodes[holder].added;
            for (NodeId node = holder; holderMoves && node != kNone; node = skeleton_.nodes[node].parent)
                bound[node] = toFile * glm::dmat4(fit.front() * skeleton_.nodes[node].bindWorld);
            if (!holderMoves) meshBind = toFile * glm::dmat4(inverseOrIdentity(fit.front()) * skin.meshBind);
        }
        for (const Joint& joint : fit.empty() ? std::span<const Joint>() : skin.joints)
            bound[joint.node] = meshBind * glm::dmat4(inverseOrIdentity(joint.inverseBind));
        bound[instance.node] = meshBind * glm::dmat4(inverseOrIdentity(instance.meshToNode));
        return bound;
    }

    void addCluster(int64_t skinId, MeshId mesh, BoneId bone, const Column& column, std::span<const glm::dmat4> bound) {
        const Instance& instance = skeleton_.instances[mesh];
        const Joint& joint = skeleton_.skins[instance.skin].joints[bone];
        const glm::dmat4 transform = glm::dmat4(joint.inverseBind) * glm::dmat4(inverseOrIdentity(instance.meshToNode));
        const int64_t cluster = addObject("Deformer", {"SubDeformer", skeleton_.bones[bone].name}, "Cluster",
                                          {maker_.leaf("Version", {100}, 2), maker_.leaf("UserData", {"", ""}, 2),
                                           maker_.array("Transform", numbersOf(transform), 2),
                                           maker_.array("TransformLink", numbersOf(bound[joint.node]), 2)});
        setColumn(newObjects_.back(), column);
        connect(cluster, skinId);
        // Blender keeps one rest pose for a bone, from its last cluster. That must stay the body's.
        leadingConnections_.push_back(maker_.connection(modelIds_[joint.node], cluster));
    }

    /// Autodesk's SDK takes a BindPose only if it lists the mesh, each bone that deforms it, and all above those.
    void completePose(Record& pose, MeshId mesh, std::span<const NodeId> joints, std::span<const glm::dmat4> bound) {
        std::set<NodeId> nodes;
        for (const NodeId first :
             std::array{joints, std::span(&skeleton_.instances[mesh].node, 1)} | std::views::join) {
            for (NodeId node = first; node != kNone && nodes.insert(node).second;) node = skeleton_.nodes[node].parent;
        }
        const std::set<int64_t> listed = nodesListedIn(pose);
        for (const NodeId node : nodes) {
            if (listed.contains(modelIds_[node]) || !posed_.emplace(pose.head.data(), node).second) continue;
            pose.children.push_back(maker_.group(
                "PoseNode", {}, 2,
                {maker_.leaf("Node", {modelIds_[node]}, 3), maker_.array("Matrix", numbersOf(bound[node]), 3)}));
        }
        if (Record* count = pose.find("NbPoseNodes")) {
            const auto entries = std::ranges::count(pose.children, std::string_view("PoseNode"), &Record::name);
            *count = maker_.leaf("NbPoseNodes", {int32_t(entries)}, 2);
        }
    }

    Record& addPose(const std::string& name) {
        addObject("Pose", {"Pose", name}, "BindPose",
                  {maker_.leaf("Type", {"BindPose"}, 2), maker_.leaf("Version", {100}, 2),
                   maker_.leaf("NbPoseNodes", {0}, 2)});
        return newObjects_.back();
    }

    /// Those of the mesh's BindPoses that lack one of `joints`. They are the poses that list the mesh, or failing
    /// that the first to list one of its bones. A file with none is left so: readers then go by its clusters.
    std::vector<Record*> incompletePoses(MeshId mesh, std::span<const NodeId> joints) {
        std::vector<Record*> ofMesh;
        std::vector<Record*> ofBones;
        bool isMeshListed = false;
        for (const Object& pose : source_.objects_.all()) {
            if (!pose.is("Pose", "BindPose") || pose.record->tail.empty()) continue;
            const std::set<int64_t> listed = nodesListedIn(*pose.record);
            const auto isListed = [&](NodeId node) { return listed.contains(modelIds_[node]); };
            const bool isComplete = std::ranges::all_of(joints, isListed);
            Record* record = &tree_.root.find("Objects")->children[pose.position];
            if (isListed(skeleton_.instances[mesh].node)) {
                isMeshListed = true;
                if (!isComplete) ofMesh.push_back(record);
            } else if (ofBones.empty() && !isComplete && std::ranges::any_of(joints, isListed)) {
                ofBones.push_back(record);
            }
        }
        return isMeshListed ? ofMesh : ofBones;
    }

    int64_t addSkin(const MeshObjects& objects, const std::string& name) {
        const int64_t skin =
            addObject("Deformer", {"Deformer", name}, "Skin",
                      {maker_.leaf("Version", {101}, 2), maker_.leaf("Link_DeformAcuracy", {50.0}, 2)});
        connect(skin, objects.geometry->id);
        return skin;
    }

    void patchMesh(MeshId mesh, std::vector<std::string>& notes) {
        const MeshObjects& objects = source_.meshes_[changes_.sceneMesh(mesh)];
        const std::string& name = skeleton_.instances[mesh].name;
        if (objects.sharesSkin())
            throw Error(phrase("%1 shares its skin with another mesh, so their weights cannot differ", inQuotes(name)));
        std::vector<bool> touched;
        std::vector<Column> columns = changedColumns(changes_, mesh, touched);
        std::unordered_map<int64_t, BoneId> boneOf;
        for (BoneId bone = 0; bone < columns.size(); ++bone) {
            boneOf[modelIds_[skeleton_.bones[bone].node]] = bone;
        }
        // Where a bone has several clusters, the first takes the new weights.
        std::map<const Object*, std::pair<Column, bool>> clusters;
        std::map<NodeId, const Object*> clusterOf;
        for (const Object* skin : objects.skins) {
            for (const Object* cluster : skin->childrenOf("Deformer", "Cluster")) {
                const Object* model = cluster->firstChild("Model");
                if (model == nullptr || clusters.contains(cluster)) continue;
                const BoneId bone = boneOf.at(model->id);
                clusters[cluster] = {std::exchange(columns[bone], {}), touched[bone]};
                clusterOf.try_emplace(skeleton_.bones[bone].node, cluster);
            }
        }
        std::vector<const decltype(clusters)::value_type*> work;
        for (const auto& entry : clusters) work.push_back(&entry);
        parallelFor(work.size(), 1, [&](size_t i) {
            rewriteCluster(*work[i]->first, mesh, work[i]->second.first, work[i]->second.second);
        });

        if (clusters.empty()) notes.push_back(phrase("%1 was given a skin.", inQuotes(name)));
        const int64_t skinId = objects.skins.empty() ? addSkin(objects, name) : objects.skins.front()->id;
        if (clusters.empty() && std::ranges::all_of(columns, &Column::empty)) return;
        std::vector<glm::dmat4> bound = boundMatrices(mesh);
        std::vector<NodeId> joints;
        for (const auto& [node, cluster] : clusterOf) {
            // The SDK holds a pose's matrices against the clusters' own.
            bound[node] = cluster->matrix("TransformLink").value_or(bound[node]);
            joints.push_back(node);
        }
        for (BoneId bone = 0; bone < columns.size(); ++bone) {
            // Without a cluster, a bone would lose the pose that a garment was fitted in.
            if (columns[bone].empty() &&
                !(clusters.empty() && skeleton_.bones[bone].added && !skeleton_.bones[bone].isStill))
                continue;
            addCluster(skinId, mesh, bone, columns[bone], bound);
            joints.push_back(skeleton_.bones[bone].node);
        }
        for (Record* pose : clusters.empty() ? std::vector{&addPose(name)} : incompletePoses(mesh, joints))
            completePose(*pose, mesh, joints, bound);
    }

    void append(std::string_view section, const std::vector<Record>& records) {
        std::vector<Record>& children = tree_.root.find(section)->children;
        children.append_range(records);
    }

    void raiseCount(Record& holder, size_t by, int depth) {
        Record* count = holder.find("Count");
        if (count != nullptr && by > 0)
            *count = maker_.leaf("Count", {int32_t(count->at(0).integer() % INT32_MAX + int64_t(by))}, depth);
    }

    /// Most readers ignore Definitions, but Autodesk's files always have it right.
    void raiseCounts() {
        Record* definitions = tree_.root.find("Definitions");
        if (definitions == nullptr) return;
        raiseCount(*definitions, newObjects_.size(), 1);
        for (const char* type : {"Model", "NodeAttribute", "Deformer", "Pose"}) {
            const auto added = int32_t(std::ranges::count(newObjects_, std::string_view(type), &Record::name));
            const auto entry = std::ranges::find(definitions->children, std::string_view(type),
                                                 [](const Record& child) { return child.text(0); });
            if (entry != definitions->children.end()) {
                raiseCount(*entry, size_t(added), 2);
            } else if (added > 0) {
                definitions->children.push_back(
                    maker_.group("ObjectType", {type}, 1, {maker_.leaf("Count", {added}, 2)}));
            }
        }
    }

    const FbxSource& source_;
    const Changes& changes_;
    const Skeleton& skeleton_;
    Tree tree_;
    Maker maker_;
    std::vector<int64_t> modelIds_;  // By node.
    std::vector<Record> newObjects_;
    std::vector<Record> newConnections_;
    std::vector<Record> leadingConnections_;
    std::set<std::pair<const char*, NodeId>> posed_;  // What was added to each BindPose, which goes by its bytes.
    int64_t lastId_ = 7'000'000'000'000;              // Beyond 32 bits, as Autodesk's are.
};

Patched FbxSource::patch(const Changes& changes, const Path& target) const {
    Patched patched;
    patched.bytes = changes.empty() ? bytes_ : Patcher(*this, changes).patch(patched.notes);
    for (const Object& object : objects_.all()) {
        std::string relative = object.is("Texture") ? validUtf8(object.record->textOf("RelativeFilename")) : "";
        std::ranges::replace(relative, '\\', '/');
        if (relative.empty() || relative.starts_with('/')) continue;
        if (!bringAlong(pathFromUtf8(relative), folder_, target.parent_path(), patched)) {
            patched.notes.push_back(
                phrase("The texture %1 could not be brought along; copy it by hand.", inQuotes(relative)));
        }
    }
    return patched;
}

}  // namespace sinew::fbx
