#include "tests/bench/quality/judge.h"

#include <ranges>

#include "core/formats/gltf/builder.h"

namespace sinew::testing {
namespace {

constexpr int kFrames = 24;

/// Each bone's motion from the bind pose, as a node that has no turn or scale at binding.
glm::mat4 placeOf(const Skeleton& skeleton, const EvaluatedPose& pose, BoneId bone) {
    if (bone == kNone) return Transform{}.matrix();
    const NodeId node = skeleton.bones[bone].node;
    return pose.nodeWorld(node) * inverseOrIdentity(skeleton.nodes[node].bindWorld) *
           Transform{skeleton.bindHead(bone)}.matrix();
}

/// One still clip for each of some frames.
void addFrames(const State& state, gltf::Builder& builder) {
    const Skeleton& skeleton = *state.skeleton;
    const size_t time = builder.addBoundedFloats(bytesOf(std::vector{0.0f}), 1, 0);
    for (int frame = 0; frame < kFrames && !state.clips->empty(); ++frame) {
        const auto index = uint32_t(frame * state.clips->size() / kFrames);
        const Clip& clip = (*state.clips)[index];
        const double seconds = glm::mix(clip.startSeconds, clip.endSeconds, glm::fract(0.618 * (frame + 1)));
        const auto pose = state.evaluate({.base = {PoseBase::Kind::Clip, index, seconds}});
        Json animation{{"channels", Json::array()}, {"samplers", Json::array()}};
        for (BoneId bone = 0; bone < skeleton.bones.size(); ++bone) {
            const Transform local =
                Transform::of(inverseOrIdentity(placeOf(skeleton, *pose, skeleton.bones[bone].parent)) *
                              placeOf(skeleton, *pose, bone));
            for (size_t path = 0; path < gltf::kTransformPaths.size(); ++path) {
                const std::vector<float> value = gltf::partOf(local, path);
                animation["channels"].push_back(
                    {{"sampler", animation["samplers"].size()},
                     {"target", {{"node", uint32_t(bone)}, {"path", gltf::kTransformPaths[path]}}}});
                animation["samplers"].push_back(
                    {{"input", time}, {"output", builder.addFloats(bytesOf(value), value.size(), 0)}});
            }
        }
        builder.add("animations", std::move(animation));
    }
}

/// The judge reads one skin of a GLB, so any character is laid out as that: one mesh, in the bind pose.
std::string plainGlb(const State& state, const Weights& weights, bool withFrames) {
    const Skeleton& skeleton = *state.skeleton;
    Json json{{"asset", {{"version", "2.0"}}}};
    std::string buffer;
    gltf::Builder builder(json, buffer, 0);
    std::vector<uint32_t> joints;
    std::vector<glm::mat4> inverseBinds;
    for (BoneId bone = 0; bone < skeleton.bones.size(); ++bone) {
        joints.push_back(uint32_t(builder.add("nodes", {{"name", skeleton.bones[bone].name}})));
        inverseBinds.push_back(Transform{-skeleton.bindHead(bone)}.matrix());
        if (skeleton.bones[bone].parent != kNone)
            json["nodes"][skeleton.bones[bone].parent]["children"].push_back(uint32_t(bone));
    }
    builder.add("skins", {{"joints", joints}, {"inverseBindMatrices", builder.addMatrices(inverseBinds)}});
    std::vector<VertexId> vertices;
    std::vector<uint32_t> indices;
    for (const MeshId mesh : state.assembly->partsOf(0)) {
        if (!skeleton.instances[mesh].skinned()) continue;
        const Range range = state.surface().meshes[mesh].vertices;
        for (uint32_t triangle = state.surface().trianglesOf(mesh).begin;
             triangle < state.surface().trianglesOf(mesh).end; ++triangle) {
            for (const uint32_t corner : state.surface().triangles[triangle])
                indices.push_back(corner - range.begin + uint32_t(vertices.size()));
        }
        vertices.append_range(std::views::iota(range.begin, range.end));
    }
    std::vector<glm::vec3> positions;
    gltf::SkinSets sets;
    for (const VertexId vertex : vertices) {
        Row shares = state.rules.sharesOf(weights[vertex]);
        sets.makeRoom(std::max<size_t>(shares.size(), 1), vertices.size());
        if (!shares.empty()) sets.set(positions.size(), shares);
        positions.push_back(state.rig->bindPositions[vertex]);
    }
    Json attributes{{"POSITION", builder.addBoundedFloats(bytesOf(positions), 3)}};
    builder.addSkinSets(attributes, sets);
    builder.add("meshes", {{"primitives", {{{"attributes", attributes}, {"indices", builder.addIndices(indices)}}}}});
    builder.add("nodes", {{"mesh", 0}, {"skin", 0}});
    if (withFrames) addFrames(state, builder);
    builder.add("buffers", {{"byteLength", buffer.size()}});
    return gltf::packGlb(json.dump(), buffer);
}

std::vector<Character> charactersIn(const char* variable) {
    std::vector<Character> found;
    if (!qEnvironmentVariableIsSet(variable)) return found;
    for (const Path& path : std::set<Path>(
             std::from_range, std::filesystem::directory_iterator(pathFromUtf8(qgetenv(variable).toStdString())))) {
        if (std::ranges::contains(std::array{".fbx", ".glb", ".gltf", ".vrm"}, path.extension()))
            found.push_back({utf8Of(path.stem()), open(path).state});
    }
    return found;
}

}  // namespace

Scores deformScore(const State& artist, const State& judged, bool inClips) {
    const TemporaryFolder folder;
    writeFile(folder / "artist.glb", plainGlb(artist, artist.weights, inClips));
    writeFile(folder / "judged.glb", plainGlb(artist, judged.weights, false));
    const Finished done = runProgram(realRigs() / "../tools/deform-score",
                                     {utf8Of(folder / "artist.glb"), utf8Of(folder / "judged.glb")});
    if (done.status != 0) throw Error("deform-score failed: " + done.err);
    return Json::parse(done.out).get<Scores>();
}

const std::vector<CharacterSet>& characterSets() {
    static const std::vector<CharacterSet> kSets{{"real rigs", characters()},
                                                 {"other tuning", charactersIn("SINEW_TUNING_RIGS")},
                                                 {"fresh", charactersIn("SINEW_FRESH_RIGS")}};
    return kSets;
}

double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return values.empty() ? std::nan("") : (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double meanOf(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
}

}  // namespace sinew::testing
