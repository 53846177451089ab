#include "core/storage/side_file_codec.h"

#include <bit>
#include <glm/gtc/type_ptr.hpp>
#include <ranges>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/storage/packed_arrays.h"

namespace sinew {
namespace {

constexpr const char* kWorkFormat = "sinew-work";
constexpr size_t kWorkVersion = 2;
constexpr std::array<std::string_view, 3> kBases{"file", "bind", "clip"};

/// What would only say the default is left out.
void put(Json& holder, const std::string& key, Json value, const Json& usual = {}) {
    if (!value.is_null() && value != usual) holder[key] = std::move(value);
}

Json encodeTransform(const Transform& transform) {
    const auto [move, turn, scale] = transform;
    return {move.x, move.y, move.z, turn.x, turn.y, turn.z, turn.w, scale.x, scale.y, scale.z};
}

Transform decodeTransform(const Json& numbers) {
    const auto v = numbers.get<std::array<float, 10>>();
    const Transform transform{glm::make_vec3(v.data()), glm::quat(v[6], v[3], v[4], v[5]), glm::make_vec3(&v[7])};
    if (!isFinite(transform.matrix())) throw Error(phrase("a saved pose is damaged"));
    return transform;
}

Json encodeMatrix(const glm::mat4& matrix) { return std::bit_cast<std::array<float, 16>>(matrix); }

glm::mat4 decodeMatrix(const Json& numbers) {
    const glm::mat4 matrix = glm::make_mat4(numbers.get<std::array<float, 16>>().data());
    if (!isFinite(matrix)) throw Error(phrase("a bind matrix is not a finite number"));
    return matrix;
}

Json encodeGrafted(const Work::GraftedNode& kept) {
    Json json{{"name", kept.node.name},
              {"saved", encodeTransform(kept.node.saved)},
              {"bind", encodeMatrix(kept.node.bindWorld)},
              {"tail", encodeTransform({kept.tail})}};
    put(json, "parent", uint32_t(kept.node.parent), uint32_t(kNone));
    put(json, "under", kept.under, "");
    put(json, "bone", kept.bone, "");
    return json;
}

Work::GraftedNode decodeGrafted(const Json& json, size_t place) {
    requireAtMost(place, kMaxNodes, "nodes");
    if (json.contains("parent") && countOf(json, "parent") >= place) throw Error(phrase("its skeleton is damaged"));
    return {{.name = textOf(json, "name"),
             .parent = NodeId(countOf(json, "parent", kNone)),
             .saved = decodeTransform(json.at("saved")),
             .bindWorld = decodeMatrix(json.at("bind"))},
            textOf(json, "under"),
            textOf(json, "bone"),
            decodeTransform(json.at("tail")).translation};
}

Json encodePose(const Work::Pose& pose) {
    Json json{{"base", kBases[size_t(pose.base)]}};
    if (pose.base == PoseBase::Kind::Clip) json.update({{"clip", pose.clip}, {"seconds", pose.seconds}});
    for (const auto& [name, offset] : pose.bones) json["bones"][name] = encodeTransform(offset);
    for (const auto& [name, weight] : pose.morphs) json["morphs"][name] = weight;
    return json;
}

Work::Pose decodePose(const Json& json) {
    Work::Pose pose{.clip = textOf(json, "clip"), .seconds = json.value("seconds", 0.0)};
    if (textOf(json, "base") == "bind") pose.base = PoseBase::Kind::Bind;
    if (json.contains("clip")) pose.base = PoseBase::Kind::Clip;
    for (const auto& [name, numbers] : memberOf(json, "bones").items()) pose.bones[name] = decodeTransform(numbers);
    for (const auto& [name, weight] : memberOf(json, "morphs").items())
        pose.morphs[name] = std::clamp(weight.get<float>(), -10.0f, 10.0f);
    return pose;
}

Json encodePlace(const MeshPlace& place) {
    Json json{{"character", place.character}};
    put(json, "lod", place.lod, uint32_t(kNone));
    put(json, "group", place.group, "");
    put(json, "outfit", place.outfit, "");
    return json;
}

MeshPlace decodePlace(const Json& json) {
    return {textOf(json, "character"), uint32_t(countOf(json, "lod", kNone)), textOf(json, "group"),
            textOf(json, "outfit")};
}

Json encodeMesh(const Work& work, const Work::Mesh& mesh) {
    const Range range = mesh.vertices;
    Json json{{"vertexCount", range.size()}, {"numbering", mesh.numbering}};
    put(json, "locked", mesh.locked, false);
    if (mesh.place) json["place"] = encodePlace(*mesh.place);
    for (const glm::mat4& motion : mesh.fit) json["fit"].push_back(encodeMatrix(motion));
    put(json, "shape", packShape(mesh));
    put(json, "stored", packRows(work.stored, range));
    put(json, "edited", packRows(work.edited, range));
    put(json, "standIns", packRows(work.standIns, range));
    put(json, "unwelded", packVertices(work.unwelded, range));
    put(json, "welded", packVertices(work.welded, range));
    put(json, "mended", packVertices(work.mended, range));
    Json masks;
    for (const Mask& mask : work.masks) put(masks, mask.name, packValues(mask.values, range));
    put(json, "masks", std::move(masks));
    Json layers;
    for (const Layer& layer : work.layers) {
        Json part;
        put(part, "weights", packRows(layer.weights, range));
        put(part, "coverage", packValues(layer.coverage, range));
        put(layers, layer.name, std::move(part));
    }
    put(json, "layers", std::move(layers));
    for (const auto& [key, sets] : {std::pair("selections", &work.selections), {"dismissed", &work.dismissed}}) {
        Json packed;
        for (const auto& [name, vertices] : *sets) put(packed, name, packVertices(vertices, range));
        put(json, key, std::move(packed));
    }
    return json;
}

void decodeMesh(const Json& json, Work::Mesh& mesh, Work& work) {
    const Range range = mesh.vertices;
    mesh.locked = json.value("locked", false);
    if (json.contains("place")) mesh.place = decodePlace(json["place"]);
    for (const Json& motion : memberOf(json, "fit")) mesh.fit.push_back(decodeMatrix(motion));
    if (!mesh.fit.empty() && mesh.fit.size() != work.bones.size()) throw Error(phrase("its skeleton is damaged"));
    unpackShape(memberOf(json, "shape"), mesh);
    unpackRows(memberOf(json, "stored"), range, work.bones.size(), work.stored);
    unpackRows(memberOf(json, "edited"), range, work.bones.size(), work.edited);
    unpackRows(memberOf(json, "standIns"), range, work.bones.size(), work.standIns);
    unpackVertices(memberOf(json, "unwelded"), range, work.unwelded);
    unpackVertices(memberOf(json, "welded"), range, work.welded);
    unpackVertices(memberOf(json, "mended"), range, work.mended);
    for (Mask& mask : work.masks)
        unpackValues(memberOf(memberOf(json, "masks"), mask.name.c_str()), range, mask.values);
    for (Layer& layer : work.layers) {
        const Json& part = memberOf(memberOf(json, "layers"), layer.name.c_str());
        unpackRows(memberOf(part, "weights"), range, work.bones.size(), layer.weights);
        if (&layer != work.layers.data()) unpackValues(memberOf(part, "coverage"), range, layer.coverage);
    }
    for (const auto& [key, sets] : {std::pair("selections", &work.selections), {"dismissed", &work.dismissed}}) {
        for (const auto& [name, numbers] : memberOf(json, key).items()) unpackVertices(numbers, range, (*sets)[name]);
    }
}

void addMask(Work& work, const std::string& name, bool locked) {
    requireAtMost((work.masks.size() + 1) * work.vertexCount(), kMaxPaintedValues, "masks times vertices");
    requireOneLine(name);
    work.masks.push_back({name, locked, VertexValues(work.vertexCount())});
}

Json encodeLayer(const Work& work, const Layer& layer) {
    Json json{{"name", layer.name}};
    put(json, "opacity", layer.opacity, 1.0f);
    put(json, "enabled", layer.enabled, true);
    put(json, "mirror", layer.mirrors, false);
    put(json, "active", &layer == &work.layers[work.activeLayer], false);
    if (layer.mask != kNone) json["mask"] = work.masks[layer.mask].name;
    return json;
}

void decodeLayers(const Json& layers, Work& work) {
    if (layers.size() < 2) return;
    const size_t vertices = work.vertexCount();
    LayerStack stack{{{.name = kBaseLayerName, .weights = Weights(vertices), .coverage = VertexValues(vertices)}}};
    for (size_t i = 1; i < layers.size(); ++i) {
        const Json& json = layers.at(i);
        Layer& layer = stack.insertAbove(i - 1, textOf(json, "name"));
        layer.opacity = std::clamp(json.value("opacity", 1.0f), 0.0f, 1.0f);
        layer.enabled = json.value("enabled", true);
        layer.mirrors = json.value("mirror", false);
        if (json.contains("mask")) layer.mask = indexOfName(namesOf(work.masks), textOf(json, "mask"), "mask");
        if (json.value("active", false)) work.activeLayer = i;
    }
    work.layers = std::move(stack.layers);
}

/// Version 1 lists masks among the bones, and has one kind of row.
void migrateVersionOne(const Json& bones, Work& work) {
    std::vector<Channel> channels;
    const std::vector<Work::Bone> listed = std::exchange(work.bones, {});
    for (const auto& [entry, bone] : std::views::zip(bones, listed)) {
        const bool isMask = entry.value("mask", false);
        channels.push_back(isMask ? Channel(MaskId(work.masks.size())) : BoneId(work.bones.size()));
        isMask ? addMask(work, bone.name, bone.locked) : work.bones.push_back(bone);
    }
    const Weights rows = std::exchange(work.stored, Weights(work.vertexCount()));
    for (const VertexId vertex : rows.weighted()) {
        Row row;
        for (const auto& [place, weight] : rows[vertex]) {
            if (const auto* mask = std::get_if<MaskId>(&channels[place])) {
                work.masks[*mask].values.set(vertex, weight);
            } else {
                row.push_back({std::get<BoneId>(channels[place]), weight});
            }
        }
        (work.isUnsaved() ? work.edited : work.stored).set(vertex, row);
    }
    work.masksOnlyWhereEdited = work.isUnsaved();
}

Json parseWork(std::string_view text) {
    Json json = parseJson(text);
    if (textOf(json, "format") != kWorkFormat) throw Error(phrase("it is not a file of Sinew's"));
    if (countOf(json, "version") > kWorkVersion) throw Error(phrase("it was written by a later version of Sinew"));
    return json;
}

std::vector<std::string> addedModelsOf(const Json& json) {
    return json.value("addedModels", std::vector<std::string>());
}

Work decode(const Json& json) {
    const Json& options = json.at("options");
    Work work{.model = textOf(json, "model"),
              .autoNormalize = options.value("autoNormalize", true),
              .influenceLimit = uint32_t(std::clamp<size_t>(countOf(options, "influenceLimit"), 1, kMaxInfluences)),
              .sink = textOf(options, "sink"),
              .activeMask = textOf(options, "mask"),
              .masksOnlyWhereEdited = json.value("masksOnlyWhereEdited", false)};
    requireAtMost(json.at("bones").size(), kMaxBones, "bones");
    for (const Json& bone : json.at("bones")) {
        work.bones.push_back({textOf(bone, "name"), bone.value("locked", false), bone.value("deforms", true),
                              textOf(bone, "opposite"), textOf(bone, "addedUnder")});
    }
    work.addedModels = addedModelsOf(json);
    for (const Json& node : memberOf(json, "graft")) work.graft.push_back(decodeGrafted(node, work.graft.size()));
    const Json& meshes = memberOf(json, "meshes");
    for (const auto& [name, mesh] : meshes.items()) {
        const size_t end = work.vertexCount() + countOf(mesh, "vertexCount");
        requireAtMost(end, kMaxVertices, "vertices");
        work.meshes.push_back(
            {name, {uint32_t(work.vertexCount()), uint32_t(end)}, uint32_t(countOf(mesh, "numbering"))});
    }
    work.stored = work.edited = work.standIns = Weights(work.vertexCount());
    for (const Json& mask : memberOf(json, "masks")) addMask(work, textOf(mask, "name"), mask.value("locked", false));
    decodeLayers(memberOf(json, "layers"), work);
    for (const auto& [entry, mesh] : std::views::zip(meshes, work.meshes)) decodeMesh(entry, mesh, work);
    for (const auto& [name, pose] : memberOf(json, "poses").items()) work.poses[name] = decodePose(pose);
    if (json.contains("pose")) work.pose = decodePose(json["pose"]);
    if (countOf(json, "version") == 1) migrateVersionOne(json.at("bones"), work);
    return work;
}

}  // namespace

std::string encodeWork(const Work& work) {
    Json options{{"autoNormalize", work.autoNormalize}, {"influenceLimit", work.influenceLimit}};
    put(options, "sink", work.sink, "");
    put(options, "mask", work.activeMask, "");
    Json json{{"format", kWorkFormat}, {"version", kWorkVersion}, {"model", work.model}, {"options", options}};
    for (const Work::Bone& bone : work.bones) {
        Json entry{{"name", bone.name}};
        put(entry, "locked", bone.locked, false);
        put(entry, "deforms", bone.deforms, true);
        put(entry, "opposite", bone.opposite, "");
        put(entry, "addedUnder", bone.addedUnder, "");
        json["bones"].push_back(std::move(entry));
    }
    put(json, "addedModels", work.addedModels, Json::array());
    for (const Work::GraftedNode& node : work.graft) json["graft"].push_back(encodeGrafted(node));
    for (const Mask& mask : work.masks) json["masks"].push_back({{"name", mask.name}, {"locked", mask.locked}});
    for (const Layer& layer : work.layers) json["layers"].push_back(encodeLayer(work, layer));
    put(json, "masksOnlyWhereEdited", work.masksOnlyWhereEdited, false);
    for (const auto& [name, pose] : work.poses) json["poses"][name] = encodePose(pose);
    if (work.pose) json["pose"] = encodePose(*work.pose);
    for (const Work::Mesh& mesh : work.meshes) json["meshes"][mesh.name] = encodeMesh(work, mesh);
    return json.dump(1, '\t', false, Json::error_handler_t::replace) + "\n";
}

Work decodeWork(std::string_view text) {
    return withJsonErrors([&] { return decode(parseWork(text)); });
}

std::vector<std::string> modelsOfWork(std::string_view text) {
    const Json json = parseWork(text);
    std::vector models{textOf(json, "model")};
    models.append_range(withJsonErrors([&] { return addedModelsOf(json); }));
    return models;
}

}  // namespace sinew
