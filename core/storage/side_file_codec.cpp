#include "core/storage/side_file_codec.h"

#include <glm/gtc/type_ptr.hpp>
#include <set>

#include "core/base/bytes.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/phrase.h"
#include "core/base/text.h"

namespace sinew {
namespace {

constexpr const char* kWorkFormat = "sinew-work";
constexpr size_t kWorkVersion = 1;
constexpr std::array<std::string_view, 3> kBases{"file", "bind", "clip"};

template <typename T>
std::string packed(const std::vector<T>& values) {
    return toBase64(bytesOf(values));
}

template <typename T>
std::vector<T> unpacked(const Json& holder, const char* key) {
    return valuesOf<T>(fromBase64(textOf(holder, key)));
}

std::vector<uint32_t> numbersIn(const Surface& surface, uint32_t mesh, std::span<const VertexId> vertices) {
    std::vector<uint32_t> numbers;
    for (const VertexId vertex : vertices) {
        if (surface.meshes[mesh].vertices.contains(vertex)) numbers.push_back(surface.fileIndex[vertex]);
    }
    std::ranges::sort(numbers);
    return numbers;
}

Json encodeMesh(const State& state, uint32_t mesh, std::span<const VertexId> vertices) {
    const Surface& surface = state.surface();
    Json json = Json::object();
    if (const std::vector<uint32_t> numbers = numbersIn(surface, mesh, vertices); !numbers.empty()) {
        std::vector<uint32_t> counts;
        std::vector<Influence> influences;
        for (const uint32_t number : numbers) {
            const VertexId vertex = surface.vertexOf(mesh, number);
            Row row(std::from_range, state.weights[vertex]);
            for (MaskId mask = 0; mask < state.masks.size(); ++mask)
                row.push_back({BoneId(state.rules.bones.size() + mask), state.masks[mask].values[vertex]});
            dropZeros(row);
            counts.push_back(uint32_t(row.size()));
            influences.append_range(row);
        }
        json["stored"] = {{"vertices", packed(numbers)}, {"counts", packed(counts)}, {"weights", packed(influences)}};
    }
    for (const auto& [name, selected] : state.namedSelections) {
        if (const auto numbers = numbersIn(surface, mesh, *selected); !numbers.empty())
            json["selections"][name] = packed(numbers);
    }
    if (const auto numbers = numbersIn(surface, mesh, *state.unwelded); !numbers.empty())
        json["unwelded"] = packed(numbers);
    if (json.empty()) return json;
    json["vertexCount"] = surface.meshes[mesh].vertices.size();
    json["numbering"] = surface.numberingChecksum(mesh);
    return json;
}

/// The same pose without a clip that the file will not have when it is next opened.
Pose withoutAddedClip(const State& state, Pose pose) {
    if (pose.base.kind != PoseBase::Kind::Clip || !(*state.clips)[pose.base.clip].added) return pose;
    std::vector<Transform> locals = savedLocals(*state.skeleton);
    std::vector<float> morphs(state.surface().morphs.size());
    (*state.clips)[pose.base.clip].motion(pose.base.seconds, locals, morphs);
    for (NodeId node = 0; node < locals.size(); ++node) {
        const Transform& saved = state.skeleton->nodes[node].saved;
        if (locals[node] == saved) continue;
        pose.setOffset(node, Transform::of(inverseOrIdentity(saved.matrix()) * locals[node].matrix() *
                                           pose.offsetOf(node).matrix()));
    }
    pose.base = {};
    return pose;
}

Json encodePose(const State& state, const Pose& given) {
    const Pose pose = withoutAddedClip(state, given);
    Json json{{"base", kBases[size_t(pose.base.kind)]}};
    if (pose.base.kind == PoseBase::Kind::Clip) {
        json["clip"] = (*state.clips)[pose.base.clip].name;
        json["seconds"] = pose.base.seconds;
    }
    for (const Bone& bone : state.skeleton->bones) {
        if (!pose.offsets.contains(bone.node)) continue;
        const auto [move, turn, scale] = pose.offsetOf(bone.node);
        json["bones"][bone.name] = {move.x, move.y, move.z, turn.x, turn.y, turn.z, turn.w, scale.x, scale.y, scale.z};
    }
    for (const auto& [morph, weight] : pose.morphs) json["morphs"][state.surface().morphs[morph].name] = weight;
    return json;
}

Json parseWork(std::string_view text) {
    Json json = parseJson(text);
    if (textOf(json, "format") != kWorkFormat) throw Error(phrase("it is not a file of Sinew's"));
    if (countOf(json, "version") > kWorkVersion) throw Error(phrase("it was written by a later version of Sinew"));
    return json;
}

class WorkReader {
public:
    WorkReader(State& state, WorkKind kind) : state_(state), kind_(kind) {}

    std::vector<std::string> apply(const Json& json) {
        readBones(json.at("bones"));
        readOptions(json.at("options"));
        state_.namedSelections.clear();
        for (const auto& [name, mesh] : memberOf(json, "meshes").items()) readMesh(name, mesh);
        for (auto& [name, vertices] : selections_)
            state_.namedSelections[name] = std::make_shared<const std::vector<VertexId>>(std::move(vertices));
        std::ranges::sort(unwelded_);
        state_.unwelded = std::make_shared<const std::vector<VertexId>>(std::move(unwelded_));
        state_.namedPoses.clear();
        for (const auto& [name, pose] : memberOf(json, "poses").items()) state_.namedPoses[name] = readPose(pose);
        if (json.contains("pose")) state_.pose = readPose(json["pose"]);
        for (const std::string& name : missing_)
            notes_.push_back(phrase("%1 is no longer in the model, so what was kept for it was dropped.", name));
        return std::move(notes_);
    }

private:
    template <typename Items>
    uint32_t find(const Items& items, const std::string& name, const std::string& kind) {
        const auto found = std::ranges::find_if(items, [&](const auto& item) { return item.name == name; });
        if (found != items.end()) return uint32_t(found - items.begin());
        if (!kind.empty()) missing_.insert(kind + " " + inQuotes(name));
        return kNone;
    }
    BoneId findBone(const std::string& name) {
        return name.empty() ? kNone : find(state_.skeleton->bones, name, phrase("The bone"));
    }

    void readBones(const Json& bones) {
        requireAtMost(bones.size(), kMaxBones, "bones");
        const std::vector<uint32_t> usage = countVerticesByBone(state_.weights, state_.rules.bones.size());
        for (const Json& entry : bones) {
            const std::string& name = boneNames_.emplace_back(textOf(entry, "name"));
            const bool mask = entry.value("mask", false);
            BoneId bone = find(state_.skeleton->bones, name, "");
            maskIds_.push_back(kNone);
            if (mask && bone == kNone) {
                maskIds_.back() = find(state_.masks, name, "");
                if (maskIds_.back() == kNone) maskIds_.back() = state_.addMask(name);
                state_.masks[maskIds_.back()].locked = entry.value("locked", false);
                boneIds_.push_back(kNone);
                continue;
            }
            if (const BoneId parent = bone == kNone ? findBone(textOf(entry, "addedUnder")) : kNone; parent != kNone) {
                state_.editSkeleton([&](Skeleton& skeleton) { bone = skeleton.addStillBone(name, parent); });
            }
            if (mask) bone = kNone;
            boneIds_.push_back(bone);
            BoneSwitches switches{entry.value("locked", false), !mask && entry.value("deforms", true)};
            if (bone == kNone) {
                if (switches != BoneSwitches{}) missing_.insert(phrase("The bone %1", inQuotes(name)));
                continue;
            }
            if (kind_ == WorkKind::SideFile && !switches.deforms && bone < usage.size() && usage[bone] > 0) {
                notes_.push_back(
                    phrase("The model now has weights on %1, so its Deform switch is on again.", inQuotes(name)));
                switches.deforms = true;
            }
            state_.rules.bones[bone] = switches;
        }
        for (size_t i = 0; i < bones.size(); ++i) {
            const BoneId opposite = findBone(textOf(bones.at(i), "opposite"));
            if (boneIds_[i] == kNone || opposite == kNone || state_.rules.bones[opposite].opposite != kNone ||
                state_.rules.bones[boneIds_[i]].opposite != kNone)
                continue;
            state_.rules.bones[boneIds_[i]].opposite = opposite;
            state_.rules.bones[opposite].opposite = boneIds_[i];
        }
    }

    void readOptions(const Json& options) {
        Rules& rules = state_.rules;
        rules.autoNormalize = options.value("autoNormalize", true);
        rules.influenceLimit = uint32_t(std::clamp<size_t>(countOf(options, "influenceLimit"), 1, kMaxInfluences));
        rules.sink = findBone(textOf(options, "sink"));
        rules.mask = find(state_.masks, textOf(options, "mask"), "");
        if (rules.sink != kNone && !rules.bones[rules.sink].deforms) rules.sink = kNone;
    }

    std::vector<VertexId> verticesOf(uint32_t mesh, const Json& holder, const char* key) const {
        std::vector<uint32_t> vertices = unpacked<uint32_t>(holder, key);
        for (uint32_t& vertex : vertices) {
            if (vertex >= state_.surface().meshes[mesh].vertices.size())
                throw Error(phrase("a vertex number is out of range"));
            vertex = state_.surface().vertexOf(mesh, vertex);
        }
        return vertices;
    }

    void readMesh(const std::string& name, const Json& json) {
        const uint32_t instance = find(state_.skeleton->instances, name, phrase("The mesh"));
        if (instance == kNone) return;
        const uint32_t mesh = state_.skeleton->instances[instance].mesh;
        if (countOf(json, "vertexCount") != state_.surface().meshes[mesh].vertices.size() ||
            countOf(json, "numbering") != state_.surface().numberingChecksum(mesh)) {
            notes_.push_back(
                phrase("The mesh %1 has different vertices now, so the weights, masks and selections kept for it were "
                       "dropped.",
                       inQuotes(name)));
            return;
        }
        const Json& selections = memberOf(json, "selections");
        for (const auto& [selection, numbers] : selections.items()) {
            selections_[selection].append_range(verticesOf(mesh, selections, selection.c_str()));
        }
        unwelded_.append_range(verticesOf(mesh, json, "unwelded"));
        if (!json.contains("stored")) return;
        if (!state_.skeleton->instances[mesh].skinned()) {
            if (kind_ == WorkKind::SideFile) return;
            state_.editSkeleton([&](Skeleton& skeleton) { skeleton.addSkin(mesh); });
        }
        readRows(mesh, json["stored"], name);
    }

    void readRows(uint32_t mesh, const Json& stored, const std::string& name) {
        const std::vector<VertexId> vertices = verticesOf(mesh, stored, "vertices");
        const auto counts = unpacked<uint32_t>(stored, "counts");
        const auto influences = unpacked<Influence>(stored, "weights");
        if (counts.size() != vertices.size()) throw Error(phrase("its stored weights are damaged"));
        RowView rest = influences;
        Row row;
        size_t misfits = 0;
        for (size_t i = 0; i < vertices.size(); ++i) {
            if (counts[i] > rest.size() || counts[i] > 2 * kMaxInfluences)
                throw Error(phrase("its stored weights are damaged"));
            bool fits = readRow(std::exchange(rest, rest.subspan(counts[i])).first(counts[i]), vertices[i], row);
            const RowView now = state_.weights[vertices[i]];
            constexpr float kSameShare = 1e-5f;
            fits = fits && (kind_ == WorkKind::UnsavedEdits ||
                            largestDifference(state_.rules.sharesOf(row), state_.rules.sharesOf(now)) < kSameShare);
            if (!fits) {
                // The model's own weights stand; masks and switched-off bones are still good.
                std::erase_if(row,
                              [&](const Influence& influence) { return state_.rules.bones[influence.bone].deforms; });
                for (const auto& [bone, weight] : now) weightOf(row, bone) = weight;
                ++misfits;
            }
            state_.weights.set(vertices[i], row);
        }
        if (misfits > 0) {
            notes_.push_back(phrase("The weights of %1 of %2 were changed elsewhere, so the model's own are used.",
                                    countedVertices(misfits), inQuotes(name)));
        }
    }

    /// False if one of the bones is gone.
    bool readRow(RowView source, VertexId vertex, Row& row) {
        row.clear();
        for (Mask& mask : state_.masks) mask.values.set(vertex, 0);
        bool whole = true;
        for (const auto& [number, weight] : source) {
            if (number >= boneIds_.size() || !(weight > 0 && weight <= 1))
                throw Error(phrase("its stored weights are damaged"));
            if (maskIds_[number] != kNone) {
                state_.masks[maskIds_[number]].values.set(vertex, weight);
                continue;
            }
            if (boneIds_[number] != kNone) {
                weightOf(row, boneIds_[number]) = weight;
                continue;
            }
            missing_.insert(phrase("The bone %1", inQuotes(boneNames_[number])));
            whole = false;
        }
        return whole;
    }

    Pose readPose(const Json& json) {
        Pose pose;
        if (textOf(json, "base") == "bind") pose.base.kind = PoseBase::Kind::Bind;
        if (const uint32_t clip =
                json.contains("clip") ? find(*state_.clips, textOf(json, "clip"), phrase("The clip")) : kNone;
            clip != kNone) {
            pose.base = {PoseBase::Kind::Clip, clip, json.value("seconds", 0.0)};
        }
        for (const auto& [name, numbers] : memberOf(json, "bones").items()) {
            const BoneId bone = findBone(name);
            if (bone == kNone) continue;
            const auto v = numbers.get<std::array<float, 10>>();
            const Transform offset{glm::make_vec3(v.data()), glm::quat(v[6], v[3], v[4], v[5]), glm::make_vec3(&v[7])};
            if (!isFinite(offset.matrix())) throw Error(phrase("a saved pose is damaged"));
            pose.setOffset(state_.skeleton->bones[bone].node, offset);
        }
        for (const auto& [name, weight] : memberOf(json, "morphs").items()) {
            const uint32_t morph = find(state_.surface().morphs, name, phrase("The morph target"));
            if (morph != kNone) pose.morphs[morph] = std::clamp(weight.get<float>(), -10.0f, 10.0f);
        }
        return pose;
    }

    State& state_;
    WorkKind kind_;
    std::vector<std::string> boneNames_;
    std::vector<BoneId> boneIds_;
    std::vector<MaskId> maskIds_;
    std::map<std::string, std::vector<VertexId>> selections_;
    std::vector<VertexId> unwelded_;
    std::set<std::string> missing_;
    std::vector<std::string> notes_;
};

}  // namespace

std::string encodeWork(const State& state, WorkKind kind, std::span<const VertexId> vertices,
                       const WorkHeader& header) {
    const Rules& rules = state.rules;
    const std::vector<Bone>& bones = state.skeleton->bones;
    Json json{{"format", kWorkFormat},
              {"version", kWorkVersion},
              {"model", header.model},
              {"options", {{"autoNormalize", rules.autoNormalize}, {"influenceLimit", rules.influenceLimit}}}};
    if (rules.sink != kNone) json["options"]["sink"] = bones[rules.sink].name;
    if (rules.mask != kNone) json["options"]["mask"] = state.masks[rules.mask].name;
    for (BoneId bone = 0; bone < bones.size(); ++bone) {
        Json entry{{"name", bones[bone].name}};
        if (rules.bones[bone].locked) entry["locked"] = true;
        if (rules.bones[bone].opposite != kNone) entry["opposite"] = bones[rules.bones[bone].opposite].name;
        if (!rules.bones[bone].deforms) {
            entry["deforms"] = false;
        }
        if (kind == WorkKind::UnsavedEdits && bones[bone].added) entry["addedUnder"] = bones[bones[bone].parent].name;
        json["bones"].push_back(std::move(entry));
    }
    for (const Mask& mask : state.masks)
        json["bones"].push_back({{"name", mask.name}, {"mask", true}, {"locked", mask.locked}});
    std::vector<VertexId> stored(std::from_range, vertices);
    for (const Mask& mask : state.masks)
        mask.values.forEachNonZero([&](VertexId vertex, float) { stored.push_back(vertex); });
    std::ranges::sort(stored);
    stored.erase(std::unique(stored.begin(), stored.end()), stored.end());
    for (uint32_t mesh = 0; mesh < state.surface().meshes.size(); ++mesh) {
        if (Json entry = encodeMesh(state, mesh, stored); !entry.empty())
            json["meshes"][state.skeleton->instances[mesh].name] = std::move(entry);
    }
    for (const auto& [name, pose] : state.namedPoses) json["poses"][name] = encodePose(state, pose);
    if (kind == WorkKind::UnsavedEdits) json["pose"] = encodePose(state, state.pose);
    return json.dump(1, '\t', false, Json::error_handler_t::replace) + "\n";
}

WorkHeader readWorkHeader(std::string_view text) { return {textOf(parseWork(text), "model")}; }

std::vector<std::string> applyWork(State& state, WorkKind kind, std::string_view text) {
    return withJsonErrors([&] { return WorkReader(state, kind).apply(parseWork(text)); });
}

}  // namespace sinew
