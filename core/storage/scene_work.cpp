#include "core/storage/scene_work.h"

#include <ranges>

#include "core/base/text.h"
#include "core/deform/bind_places.h"

namespace sinew {
namespace {

/// Copies the work on some meshes between two states that both have them, and merges it with what is there.
class WorkCopier {
public:
    using MeshPairs = std::vector<std::pair<MeshId, MeshId>>;

    /// With `isHost`, also what belongs to no mesh.
    WorkCopier(const State& from, State& to, MeshPairs meshes, std::vector<BoneLink> links, bool isHost)
        : from_(from),
          to_(to),
          meshes_(std::move(meshes)),
          links_(std::move(links)),
          isHost_(isHost),
          vertexIn_(from.weights.size(), kNone) {
        for (const auto& [mesh, other] : meshes_) {
            for (uint32_t number = 0; number < from.surface().meshes[mesh].vertices.size(); ++number) {
                vertices_.push_back(from.surface().vertexOf(mesh, number));
                vertexIn_[vertices_.back()] = to.surface().vertexOf(other, number);
            }
        }
    }

    void copy() {
        const bool hadNoBones = to_.skeleton->bones.empty();
        std::vector<MeshId> fitted;
        to_.editSkeleton([&](Skeleton& skeleton) {
            copyBones(skeleton);
            fitted = copySkins(skeleton);
        });
        copySwitches();
        copyMasks();
        copyLayers();
        copyRows(from_.standIns, to_.standIns);
        if (!fitted.empty() || hadNoBones) to_.followSkins(fitted);
        copyVertexSets();
        copyMeshSettings();
        if (isHost_) copyOptionsAndPoses();
    }

private:
    BoneId linked(BoneId bone) const { return bone == kNone ? bone : links_[bone].bone; }

    void copyBones(Skeleton& skeleton) {
        const std::vector<Bone>& bones = from_.skeleton->bones;
        // Bones that were added since the scene was joined go by name.
        links_.resize(bones.size());
        const std::vector<BoneLink> byName = linkBones(*from_.skeleton, skeleton);
        for (BoneId bone = 0; bone < bones.size(); ++bone) {
            if (bones[bone].added) links_[bone] = byName[bone];
        }
        isUsed_.resize(bones.size());
        const auto markUsed = [&](const Weights& weights) {
            for (const VertexId vertex : vertices_) {
                for (const Influence& influence : weights[vertex]) isUsed_[influence.bone] = true;
            }
        };
        markUsed(from_.weights);
        markUsed(from_.standIns);
        for (const Layer& layer : from_.stack.layers) markUsed(layer.weights);
        const bool takesAll = skeleton.bones.empty() && std::ranges::contains(isUsed_, true);
        const CharacterId character = from_.assembly->characterOf(meshes_.front().first);
        std::vector<BoneId> wanted;
        for (BoneId bone = 0; bone < bones.size(); ++bone) {
            if (isUsed_[bone] || (isHost_ && bones[bone].added) ||
                (takesAll && from_.assembly->characterOf(*from_.skeleton, bone) == character))
                wanted.push_back(bone);
        }
        graftBones(*from_.skeleton, wanted, skeleton, links_);
    }

    /// Returns the meshes whose new skins were fitted.
    std::vector<MeshId> copySkins(Skeleton& skeleton) const {
        std::vector<MeshId> fitted;
        for (const auto& [mesh, other] : meshes_) {
            const Instance& instance = from_.skeleton->instances[mesh];
            if (!instance.skinned() || skeleton.bones.empty()) continue;
            const bool isNew = !skeleton.instances[other].skinned();
            if (isNew) skeleton.addSkin(other);
            std::vector<Joint>& joints = skeleton.skins[skeleton.instances[other].skin].joints;
            for (const auto& [link, joint] : std::views::zip(links_, from_.skeleton->skins[instance.skin].joints)) {
                if (link.bone != kNone && (isNew || skeleton.bones[link.bone].added))
                    joints[link.bone].inverseBind = inverseOrIdentity(link.frame) * joint.inverseBind;
            }
            if (isNew && !fitOf(*to_.rig, skeleton, other).empty()) fitted.push_back(other);
        }
        return fitted;
    }

    void copySwitches() {
        for (BoneId bone = 0; bone < links_.size(); ++bone) {
            if (linked(bone) == kNone || !(isHost_ || isUsed_[bone])) continue;
            const BoneSwitches& given = from_.rules.bones[bone];
            BoneSwitches& switches = to_.rules.bones[linked(bone)];
            switches = {switches.locked || given.locked, switches.deforms && given.deforms,
                        switches.opposite == kNone ? linked(given.opposite) : switches.opposite};
        }
        to_.rules.influenceLimit = std::max(to_.rules.influenceLimit, from_.rules.influenceLimit);
    }

    void copyRows(const Weights& rows, Weights& into) const {
        Row row;
        for (const VertexId vertex : vertices_) {
            row.clear();
            for (const auto& [bone, weight] : rows[vertex]) weightOf(row, linked(bone)) = weight;
            into.set(vertexIn_[vertex], row);
        }
    }

    bool touches(const VertexValues& values) const {
        return std::ranges::any_of(vertices_, [&](VertexId vertex) { return values[vertex] > 0; });
    }

    void copyValues(const VertexValues& values, VertexValues& into) const {
        for (const VertexId vertex : vertices_) into.set(vertexIn_[vertex], values[vertex]);
    }

    void copyMasks() {
        for (MaskId id = 0; id < from_.masks.size(); ++id) {
            const Mask& mask = from_.masks[id];
            const bool isNeeded =
                isHost_ || touches(mask.values) || std::ranges::any_of(from_.stack.layers, [&](const Layer& layer) {
                    return layer.mask == id && touches(layer.coverage);
                });
            masks_.push_back(isNeeded ? MaskId(std::ranges::find(to_.masks, mask.name, &Mask::name) - to_.masks.begin())
                                      : kNone);
            if (!isNeeded) continue;
            if (masks_.back() == to_.masks.size()) to_.addMask(mask.name);
            to_.masks[masks_.back()].locked = mask.locked;
            copyValues(mask.values, to_.masks[masks_.back()].values);
        }
    }

    /// Layers of one name become one, if they are set alike.
    void copyLayers() {
        to_.editLayers([&](LayerStack& stack) {
            copyRows(from_.stack.isFlat() ? from_.weights : from_.stack.layers.front().weights,
                     stack.layers.front().weights);
            for (LayerId id = 1, below = kBaseLayer; id < from_.stack.layers.size(); ++id) {
                Layer given = from_.stack.layers[id];
                if (!isHost_ && !touches(given.coverage)) continue;
                if (given.mask != kNone) given.mask = masks_[given.mask];
                auto place = LayerId(std::ranges::find(stack.layers, given.name, &Layer::name) - stack.layers.begin());
                if (place <= below || place == stack.layers.size() || !stack.layers[place].hasSettingsOf(given)) {
                    place = LayerId(stack.layers.size());
                    Layer& made = stack.insertAbove(place - 1, stack.freeName(given.name));
                    std::tie(made.opacity, made.enabled, made.mirrors, made.mask) =
                        std::tie(given.opacity, given.enabled, given.mirrors, given.mask);
                }
                copyRows(given.weights, stack.layers[place].weights);
                copyValues(given.coverage, stack.layers[place].coverage);
                if (id == from_.stack.active) stack.active = place;
                below = place;
            }
        });
    }

    void copyVertexSets() {
        using Set = std::shared_ptr<const std::vector<VertexId>>;
        const auto merge = [&](const Set& given, Set& into) {
            std::vector<VertexId> all = into ? *into : std::vector<VertexId>();
            for (const VertexId vertex : *given) {
                if (vertexIn_[vertex] != kNone) all.push_back(vertexIn_[vertex]);
            }
            std::ranges::sort(all);
            into = std::make_shared<const std::vector<VertexId>>(std::move(all));
        };
        merge(from_.unwelded, to_.unwelded);
        merge(from_.welded, to_.welded);
        for (const auto& [name, given] : from_.namedSelections) merge(given, to_.namedSelections[name]);
        for (const auto& [kind, given] : from_.dismissed) merge(given, to_.dismissed[kind]);
        for (auto* sets : {&to_.namedSelections, &to_.dismissed})
            std::erase_if(*sets, [](const auto& entry) { return entry.second->empty(); });
        std::set<VertexId> mended;
        for (const VertexId vertex : from_.rig->malformed) {
            if (!from_.unmended->contains(vertex)) mended.insert(vertexIn_[vertex]);
        }
        to_.mend([&](VertexId vertex) { return mended.contains(vertex); });
    }

    void copyMeshSettings() {
        std::vector<MeshPlace> places = to_.assembly->places();
        for (const auto& [mesh, other] : meshes_) {
            if (from_.lockedMeshes.contains(mesh)) to_.lockedMeshes.insert(other);
            const MeshPlace& given = from_.assembly->places()[mesh];
            if (given != from_.rig->places[mesh])
                places[other] = {places[other].character, given.lod, given.group, given.outfit};
        }
        to_.arrange(std::move(places));
    }

    void copyOptionsAndPoses() {
        to_.rules.autoNormalize = from_.rules.autoNormalize;
        to_.rules.sink = linked(from_.rules.sink);
        to_.rules.mask = from_.rules.mask == kNone ? from_.rules.mask : masks_[from_.rules.mask];
        to_.clips = from_.clips;
        const auto carried = [&](const Pose& given) {
            Pose pose{.base = given.base, .morphs = given.morphs, .skinning = given.skinning};
            std::erase_if(pose.morphs, [&](const auto& morph) { return morph.first >= to_.surface().morphs.size(); });
            for (const auto& [link, bone] : std::views::zip(links_, from_.skeleton->bones)) {
                if (link.bone != kNone) pose.setOffset(to_.skeleton->bones[link.bone].node, given.offsetOf(bone.node));
            }
            return pose;
        };
        to_.pose = carried(from_.pose);
        to_.namedPoses.clear();
        for (const auto& [name, pose] : from_.namedPoses) to_.namedPoses[name] = carried(pose);
    }

    const State& from_;
    State& to_;
    MeshPairs meshes_;
    std::vector<BoneLink> links_;
    bool isHost_;
    std::vector<VertexId> vertices_;
    std::vector<VertexId> vertexIn_;
    std::vector<bool> isUsed_;
    std::vector<MaskId> masks_;
};

}  // namespace

void addToScene(const State& file, const PlaceInScene& place, State& scene) {
    const std::vector<uint32_t> own = countVerticesByBone(file.weights, file.rules.bones.size());
    std::vector<uint32_t> others(scene.rules.bones.size());
    for (VertexId vertex = 0; vertex < scene.weights.size(); ++vertex) {
        if (scene.rig->fileOfMesh[scene.surface().meshOf(vertex)] == scene.rig->fileOfMesh[place.meshes.front()])
            continue;
        for (const Influence& influence : scene.weights[vertex]) ++others[influence.bone];
    }
    for (BoneId bone = 0; bone < place.bones.size(); ++bone) {
        const BoneId shared = place.bones[bone].bone;
        const bool deforms = file.rules.bones[bone].deforms;
        if (deforms != scene.rules.bones[shared].deforms && (deforms ? own[bone] : others[shared]) > 0)
            throw Error(
                phrase("%1 has Deform off in one file, and moves a mesh of another. Switch it on or off in both first.",
                       inQuotes(file.nameOf(bone))));
    }
    WorkCopier::MeshPairs meshes;
    for (MeshId mesh = 0; mesh < place.meshes.size(); ++mesh) meshes.emplace_back(mesh, place.meshes[mesh]);
    WorkCopier(file.withoutSolo(), scene, std::move(meshes), place.bones, place.isHost).copy();
}

State takeFromScene(const State& scene, const PlaceInScene& place, const State& opened) {
    State file = opened;
    file.stack = {};
    file.masks.clear();
    file.namedSelections.clear();
    file.dismissed.clear();
    file.lockedMeshes.clear();
    file.unwelded = file.welded = std::make_shared<const std::vector<VertexId>>();
    file.rules = {.bones = std::vector<BoneSwitches>(opened.rules.bones.size()),
                  .autoNormalize = opened.rules.autoNormalize,
                  .sink = opened.rules.sink,
                  .influenceLimit = 1};
    WorkCopier::MeshPairs meshes;
    for (MeshId mesh = 0; mesh < place.meshes.size(); ++mesh) meshes.emplace_back(place.meshes[mesh], mesh);
    WorkCopier(scene, file, std::move(meshes), reversed(place.bones, scene.skeleton->bones.size()), place.isHost)
        .copy();
    // A whole file is locked to be a reference in this scene, which says nothing about the file.
    if (file.lockedMeshes.size() == place.meshes.size()) file.lockedMeshes = opened.lockedMeshes;
    // Nor does a limit that another file has brought.
    if (file.stack.isFlat() && scene.rules.influenceLimit == startingInfluenceLimit(scene.inFile))
        file.rules.influenceLimit = std::max(opened.rules.influenceLimit, startingInfluenceLimit(file.weights));
    return file;
}

}  // namespace sinew
