#include "core/rig/graft.h"

#include <ranges>

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/rig/bone_names.h"

namespace sinew {
namespace {

bool isNearlyIdentity(const glm::mat4& matrix) {
    return std::ranges::all_of(std::array{0, 1, 2, 3},
                               [&](int k) { return glm::distance(matrix[k], glm::mat4(1)[k]) < 1e-5f; });
}

std::vector<glm::mat4> bindMatrices(const Skeleton& skeleton) {
    return {std::from_range, skeleton.nodes | std::views::transform(&Node::bindWorld)};
}

}  // namespace

std::vector<BoneLink> linkBones(const Skeleton& from, const Skeleton& to) {
    const std::vector<BoneId> partners = matchBones(namesOf(from.bones), to);
    std::vector<BoneLink> links(from.bones.size());
    std::vector<BoneId> linked;
    Box extent;
    for (BoneId bone = 0; bone < links.size(); ++bone) {
        const BoneId partner = partners[bone];
        if (partner == kNone ||
            (to.bones[partner].name != from.bones[bone].name && std::ranges::count(partners, partner) > 1))
            continue;
        links[bone].bone = partner;
        linked.push_back(bone);
        extent.add(to.bindHead(partner));
    }
    // A pose that both skeletons stand in shows how their axes differ. With none, only their units are known.
    const std::array poses{std::pair(bindMatrices(from), bindMatrices(to)),
                           std::pair(worldMatrices(from, savedLocals(from)), worldMatrices(to, savedLocals(to)))};
    const auto matricesIn = [&](const auto& pose, BoneId bone) {
        return std::pair(pose.first[from.bones[bone].node], pose.second[to.bones[links[bone].bone].node]);
    };
    const auto* shared = std::ranges::find_if(poses, [&](const auto& pose) {
        return std::ranges::all_of(linked, [&](BoneId bone) {
            const auto [theirs, ours] = matricesIn(pose, bone);
            return glm::distance(theirs[3], ours[3]) <= 1e-3f * extent.diagonal() + 1e-6f;
        });
    });
    for (const BoneId bone : linked) {
        const auto [theirs, ours] = matricesIn(shared == poses.end() ? poses.back() : *shared, bone);
        const glm::mat4 frame = shared != poses.end()
                                    ? inverseOrIdentity(theirs) * ours
                                    : Transform{.scale = glm::vec3(evenScaleOf(ours) / evenScaleOf(theirs))}.matrix();
        if (isFinite(frame) && !isNearlyIdentity(frame)) links[bone].frame = frame;
    }
    return links;
}

std::vector<BoneLink> reversed(std::span<const BoneLink> links, size_t count) {
    std::vector<BoneLink> back(count);
    for (BoneId bone = 0; bone < links.size(); ++bone) {
        if (links[bone].bone != kNone) back[links[bone].bone] = {bone, inverseOrIdentity(links[bone].frame)};
    }
    return back;
}

void graftBones(const Skeleton& from, std::span<const BoneId> wanted, Skeleton& to, std::vector<BoneLink>& links) {
    std::vector<BoneId> boneOf(from.nodes.size(), kNone);
    std::vector<NodeId> nodeIn(from.nodes.size(), kNone);
    for (BoneId bone = 0; bone < from.bones.size(); ++bone) {
        boneOf[from.bones[bone].node] = bone;
        if (links[bone].bone != kNone) nodeIn[from.bones[bone].node] = to.bones[links[bone].bone].node;
    }
    std::vector<bool> isNeeded(from.nodes.size());
    for (const BoneId bone : wanted) {
        for (NodeId node = from.bones[bone].node; node != kNone && nodeIn[node] == kNone;
             node = from.nodes[node].parent)
            isNeeded[node] = true;
    }
    const std::vector<glm::mat4> saved = worldMatrices(from, savedLocals(from));
    for (NodeId id = 0; id < from.nodes.size(); ++id) {
        if (!isNeeded[id]) continue;
        const Node& node = from.nodes[id];
        const bool isRoot = node.parent == kNone;
        // From the axes of its parent there to those of its parent here.
        const glm::mat4 change = isRoot                         ? inverseOrIdentity(to.fileToWorld) * from.fileToWorld
                                 : boneOf[node.parent] == kNone ? glm::mat4(1)
                                                                : inverseOrIdentity(links[boneOf[node.parent]].frame);
        Node made{.name = validUtf8(node.name), .saved = node.saved, .bindWorld = node.bindWorld};
        if (node.inheritance != ScaleInheritance::Full || !isNearlyIdentity(change))
            made.saved =
                Transform::of(change * inverseOrIdentity(isRoot ? from.fileToWorld : saved[node.parent]) * saved[id]);
        if (!isRoot) {
            made.parent = nodeIn[node.parent];
            made.bindWorld = to.nodes[made.parent].bindWorld * change *
                             inverseOrIdentity(from.nodes[node.parent].bindWorld) * node.bindWorld;
        }
        nodeIn[id] = to.addNode(std::move(made));
        if (boneOf[id] == kNone) continue;
        const Bone& bone = from.bones[boneOf[id]];
        links[boneOf[id]] = {to.addBone(bone.name, nodeIn[id], bone.tail)};
        to.bones.back().isStill = bone.isStill;
    }
}

}  // namespace sinew
