#include "tests/support/shoulder.h"

#include <random>

#include "core/base/text.h"
#include "tests/support/rigs.h"

namespace sinew::testing {
namespace {

/// The first bone, from the root down, that is named like an upper arm and has weight.
BoneId upperArm(const State& state) {
    const std::vector<uint32_t> usage = countVerticesByBone(state.weights, state.rules.bones.size());
    // One of the characters is French, and one has no names.
    for (const char* word : {"upperarm", "bras", "node13", "arm"}) {
        for (BoneId bone = 0; bone < usage.size(); ++bone) {
            std::string name = lowerAscii(state.nameOf(bone));
            std::erase_if(name, [](char letter) { return letter == '_' || letter == ' '; });
            if (name.substr(0, name.find("armature")).contains(word) && usage[bone] > 0) return bone;
        }
    }
    return kNone;
}

void raise(State& state, BoneId bone) {
    const Skeleton& skeleton = *state.skeleton;
    const glm::vec3 along = unitOr(skeleton.bindTail(bone) - skeleton.bindHead(bone), {1, 0, 0});
    const glm::vec3 axis = unitOr(glm::cross(along, {0, 1, 0}), {0, 0, 1});
    const NodeId node = skeleton.bones[bone].node;
    const glm::vec3 local = glm::normalize(glm::inverse(glm::mat3(skeleton.nodes[node].bindWorld)) * axis);
    state.pose = {.base = {PoseBase::Kind::Bind}};
    state.pose.setOffset(node, {.rotation = glm::angleAxis(glm::radians(60.0f), local)});
}

double roughness(const State& state) {
    double sum = 0;
    for (const auto& [point, amount] : state.reached()) {
        for (const VertexId other : state.topology->neighbours[point]) {
            double difference = 0;
            forEachOfEither(state.skin().sharesAt(point), state.skin().sharesAt(other),
                            [&](BoneId, float a, float b) { difference += std::abs(a - b); });
            sum += difference * difference * (state.reachOf(other) > 0 ? 0.5 : 1);
        }
    }
    return sum;
}

/// Moves the bone's share by 0.3 on about a tenth of the points where that shows, no two of them neighbours.
std::vector<VertexId> plantBumps(State& state, BoneId bone) {
    const auto pose = state.evaluate(state.pose);
    std::vector<WeightedPoint> points = state.reached();
    std::mt19937 random(1);
    std::ranges::sort(points, {},
                      [salt = random()](const WeightedPoint& at) { return uint32_t((at.point + salt) * 2654435761U); });
    std::vector<VertexId> bumps;
    size_t fit = 0;
    for (const auto& [point, amount] : points) {
        const Row shares = state.skin().sharesAt(point);
        const float own = weightIn(shares, bone);
        if (own > 0.95f || own < 0.05f || state.topology->onOpenBorder(state.surface(), point)) continue;
        const float bumped = own < 0.5f ? own + 0.3f : own - 0.3f;
        Row row = shares;
        for (auto& [other, share] : row) share = other == bone ? bumped : share * (1 - bumped) / (1 - own);
        const MeshId mesh = state.surface().meshOf(point);
        if (glm::distance(pose->skin(mesh, point, row), pose->skin(mesh, point, shares)) <
            1e-3f * state.rig->bindBounds.diagonal())
            continue;
        const bool crowded = std::ranges::any_of(state.topology->neighbours[point],
                                                 [&](VertexId other) { return std::ranges::contains(bumps, other); });
        if (bumps.size() > 2 + fit++ / 10 || crowded) continue;
        plant(state, point, row);
        bumps.push_back(point);
    }
    return bumps;
}

}  // namespace

std::optional<FlattenTrial> tryFlatten(const State& rig) {
    const BoneId bone = upperArm(rig);
    if (bone == kNone) return std::nullopt;
    FlattenTrial trial{.bone = rig.nameOf(bone), .sound = rig};
    raise(trial.sound, bone);
    run(trial.sound, {Step{"select", {}}.with("bone", trial.bone).text()});
    trial.flattened = trial.bumpy = trial.sound;
    const std::vector<VertexId> bumps = plantBumps(trial.bumpy, bone);
    trial.mended = trial.bumpy;
    for (State* state : {&trial.flattened, &trial.mended}) run(*state, {"fix-deforms target=plane"});

    const std::array pose{trial.sound.pose};
    trial.roughnessGrowth = (roughness(trial.flattened) + 1e-12) / (roughness(trial.sound) + 1e-12);
    trial.bumps = bumps.size();
    trial.bumpsLeft = bumps.empty() ? 0
                                    : meanDistance(trial.sound, trial.mended, bumps, pose) /
                                          meanDistance(trial.sound, trial.bumpy, bumps, pose);
    return trial;
}

}  // namespace sinew::testing
