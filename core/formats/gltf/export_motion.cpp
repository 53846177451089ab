#include "core/formats/gltf/export_motion.h"

#include "core/base/text.h"

namespace sinew::gltf {
namespace {

Json nodeJson(const std::string& name, const Transform& transform) {
    Json node{{"name", validUtf8(name)}};
    setTransform(node, transform);
    return node;
}

bool isSheared(const glm::mat4& matrix) {
    const auto cosine = [&](int a, int b) { return std::abs(glm::dot(unitOr(matrix[a], {}), unitOr(matrix[b], {}))); };
    return std::max({cosine(0, 1), cosine(1, 2), cosine(2, 0)}) > 1e-4f;
}

}  // namespace

std::vector<float> MotionExport::timesOf(const Clip& clip) const {
    constexpr double kMaxFrames = 20000;
    const double length = clip.endSeconds - clip.startSeconds;
    const double spacing = std::max(1 / clip.framesPerSecond, length / kMaxFrames);
    std::vector<float> times = clip.keySeconds;
    for (int frame = 0; frame * spacing < length; ++frame) times.push_back(float(clip.startSeconds + frame * spacing));
    times.push_back(float(clip.endSeconds));
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end(), [](float a, float b) { return b - a < 1e-4f; }), times.end());
    return times;
}

MotionExport::Frame MotionExport::frameAt(const PoseBase& base) const {
    const Skeleton& skeleton = *state_.skeleton;
    Frame frame{savedLocals(skeleton), {}};
    for (const MorphTarget& morph : state_.surface().morphs) frame.morphs.push_back(morph.savedWeight);
    if (base.kind == PoseBase::Kind::Clip) (*state_.clips)[base.clip].motion(base.seconds, frame.locals, frame.morphs);
    const std::vector<glm::mat4> world = worldMatrices(skeleton, frame.locals);
    for (NodeId id = 0; id < world.size(); ++id) {
        const Node& node = skeleton.nodes[id];
        if (node.parent == kNone || node.inheritance == ScaleInheritance::Full) continue;
        glm::mat4 parent = world[node.parent];
        if (std::ranges::binary_search(needHelpers_, id)) {
            const glm::vec3 scale = glm::abs(Transform::of(parent).scale) / Transform::of(skeleton.fileToWorld).scale.y;
            parent *= frame.locals.emplace_back(Transform{.scale = 1.0f / glm::max(scale, 1e-6f)}).matrix();
        }
        frame.locals[id] = Transform::of(inverseOrIdentity(parent) * world[id]);
    }
    return frame;
}

void MotionExport::findShearedNodes() {
    const std::vector<Node>& nodes = state_.skeleton->nodes;
    std::vector<bool> sheared(nodes.size());
    const auto display = [&](const PoseBase& base) {
        const auto evaluated = state_.evaluate({.base = base});
        for (NodeId id = 0; id < nodes.size(); ++id) {
            if (nodes[id].parent == kNone || nodes[id].inheritance == ScaleInheritance::Full || sheared[id]) continue;
            sheared[id] =
                isSheared(inverseOrIdentity(evaluated->nodeWorld(nodes[id].parent)) * evaluated->nodeWorld(id));
        }
    };
    if (std::ranges::count(nodes, ScaleInheritance::Full, &Node::inheritance) == std::ssize(nodes)) return;
    display({});
    for (uint32_t clip = 0; clip < state_.clips->size(); ++clip) {
        for (const float seconds : timesOf((*state_.clips)[clip])) display({PoseBase::Kind::Clip, clip, seconds});
    }
    for (NodeId id = 0; id < nodes.size(); ++id) {
        if (sheared[id]) needHelpers_.push_back(id);
    }
}

size_t MotionExport::addNodes() {
    findShearedNodes();
    const std::vector<Node>& nodes = state_.skeleton->nodes;
    const Frame saved = frameAt({});
    std::vector<std::string> names = namesOf(nodes);
    for (const NodeId id : needHelpers_) names.push_back(nodes[id].name + " (unscaled)");
    for (size_t node = 0; node < names.size(); ++node) builder_.add("nodes", nodeJson(names[node], saved.locals[node]));
    const size_t root = builder_.add("nodes", nodeJson("Scene", Transform::of(state_.skeleton->fileToWorld)));

    size_t helper = nodes.size();
    for (NodeId id = 0; id < nodes.size(); ++id) {
        size_t parent = nodes[id].parent == kNone ? root : size_t(nodes[id].parent);
        if (std::ranges::binary_search(needHelpers_, id)) {
            json_["nodes"][parent]["children"].push_back(helper);
            parent = helper++;
        }
        json_["nodes"][parent]["children"].push_back(uint32_t(id));
    }
    return root;
}

void MotionExport::addChannel(Json& animation, size_t node, const char* path, size_t input,
                              const std::vector<float>& values, size_t width) {
    animation["channels"].push_back(
        {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    animation["samplers"].push_back({{"input", input}, {"output", builder_.addFloats(bytesOf(values), width, 0)}});
}

void MotionExport::addClips(std::span<const size_t> meshNodes) {
    const Frame saved = frameAt({});
    const std::vector<MorphTarget>& morphs = state_.surface().morphs;
    for (uint32_t index = 0; index < state_.clips->size(); ++index) {
        const Clip& clip = (*state_.clips)[index];
        std::vector<float> times = timesOf(clip);
        std::vector<Frame> frames;
        for (float& seconds : times) {
            frames.push_back(frameAt({PoseBase::Kind::Clip, index, seconds}));
            seconds -= float(std::min(clip.startSeconds, 0.0));  // glTF has no time before 0.
            seconds = std::max(seconds, 0.0f);
        }
        const size_t input = builder_.addBoundedFloats(bytesOf(times), 1, 0);
        Json animation{{"name", clip.name}, {"channels", Json::array()}, {"samplers", Json::array()}};
        const auto addIfMoving = [&](size_t node, const char* path, size_t width, bool always, auto valuesAt) {
            std::vector<float> values;
            bool moves = always;
            for (const Frame& frame : frames) {
                const std::vector<float> now = valuesAt(frame);
                moves = moves || now != valuesAt(saved);
                values.append_range(now);
            }
            if (moves) addChannel(animation, node, path, input, values, width);
        };
        for (size_t node = 0; node < saved.locals.size(); ++node) {
            for (size_t path = 0; path < kTransformPaths.size(); ++path) {
                // An animation needs at least one channel.
                const bool always = node == state_.skeleton->bones.front().node && path == 0;
                addIfMoving(node, kTransformPaths[path], path == 1 ? 4 : 3, always,
                            [&](const Frame& frame) { return partOf(frame.locals[node], path); });
            }
        }
        for (size_t instance = 0; instance < meshNodes.size(); ++instance) {
            if (meshNodes[instance] == kNone) continue;
            addIfMoving(meshNodes[instance], "weights", 1, false, [&](const Frame& frame) {
                std::vector<float> weights;
                for (size_t morph = 0; morph < morphs.size(); ++morph) {
                    if (morphs[morph].mesh == state_.skeleton->instances[instance].mesh)
                        weights.push_back(frame.morphs[morph]);
                }
                return weights;
            });
        }
        builder_.add("animations", std::move(animation));
    }
}

}  // namespace sinew::gltf
