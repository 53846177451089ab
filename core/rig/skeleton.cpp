#include "core/rig/skeleton.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/phrase.h"
#include "core/base/text.h"

namespace sinew {

BoneId Skeleton::storedBone(MeshId mesh, BoneId bone) const {
    // From the back, where the further instances are.
    for (size_t i = instances.size() - 1; instances[i].mesh != i; --i) {
        if (instances[i].mesh != mesh || !instances[i].skinned()) continue;
        const std::vector<Joint>& joints = skins[instances[i].skin].joints;
        for (BoneId stored = 0; stored < joints.size(); ++stored) {
            const bool leadsToBone = joints[stored].node == bones[bone].node;
            if (leadsToBone && joints[stored].membership == Membership::Member) return stored;
        }
    }
    return bone;
}

BoneId Skeleton::movingBone(InstanceId instance, BoneId stored) const {
    const NodeId node = skins[instances[instance].skin].joints[stored].node;
    if (node == bones[stored].node) return stored;
    return BoneId(std::ranges::find(bones, node, &Bone::node) - bones.begin());
}

bool Skeleton::isAncestor(BoneId ancestor, BoneId bone) const {
    for (BoneId above = bones[bone].parent; above != kNone; above = bones[above].parent) {
        if (above == ancestor) return true;
    }
    return false;
}

glm::mat4 Skeleton::meshBindBy(const Skin& skin, BoneId bone) const {
    return bone == kNone ? skin.meshBind : nodes[skin.joints[bone].node].bindWorld * skin.joints[bone].inverseBind;
}

void Skeleton::addSkin(MeshId mesh, std::span<const glm::mat4> fit) {
    if (std::ranges::count(instances, mesh, &Instance::mesh) > 1) {
        throw Error(phrase("%1 is shown in several places, which one skin cannot do", inQuotes(instances[mesh].name)));
    }
    const auto rootOf = [&](NodeId node) {
        while (nodes[node].parent != kNone) node = nodes[node].parent;
        return node;
    };
    Skin skin{.meshBind = meshBind(mesh), .added = true};
    for (BoneId bone = 0; bone < bones.size(); ++bone) {
        // The joints of a glTF skin need a common root.
        const bool apart = newJoints != Membership::Member && rootOf(bones[bone].node) != rootOf(bones.front().node);
        const glm::mat4 bound = fit.empty() ? bindWorld(bone) : fit[bone] * bindWorld(bone);
        skin.joints.push_back({bones[bone].node, inverseOrIdentity(bound) * skin.meshBind,
                               apart ? Membership::Impossible : Membership::Member});
    }
    instances[mesh].skin = uint32_t(skins.size());
    skins.push_back(std::move(skin));
}

std::vector<glm::mat4> Skeleton::fitOf(MeshId mesh, float tolerance, const Box& meshBounds) const {
    if (!instances[mesh].skinned()) return {};
    const Skin& skin = skins[instances[mesh].skin];
    std::vector<glm::mat4> fit;
    bool moves = false;
    for (BoneId bone = 0; bone < bones.size(); ++bone) {
        fit.push_back(skin.meshBind * inverseOrIdentity(meshBindBy(skin, bone)));
        for (const int index : {0, 3, 5, 6}) {
            const glm::vec3 corner = meshBounds.corner(index);
            moves = moves || glm::distance(transformPoint(fit.back(), corner), corner) > tolerance;
        }
    }
    return moves ? fit : std::vector<glm::mat4>();
}

NodeId Skeleton::addNode(Node node) {
    node.added = true;
    nodes.push_back(std::move(node));
    return NodeId(nodes.size() - 1);
}

BoneId Skeleton::addBone(const std::string& name, NodeId node, glm::vec3 tail) {
    requireAtMost(bones.size() + 1, kMaxBones, "bones");
    BoneId parent = kNone;
    for (NodeId above = nodes[node].parent; above != kNone && parent == kNone; above = nodes[above].parent) {
        const auto found = std::ranges::find(bones, above, &Bone::node);
        if (found != bones.end()) parent = BoneId(found - bones.begin());
    }
    bones.push_back({.name = name, .node = node, .parent = parent, .tail = tail, .added = true});
    for (Skin& skin : skins) {
        const bool isBarred = parent != kNone && skin.joints[parent].membership == Membership::Impossible;
        skin.joints.push_back({node, inverseOrIdentity(nodes[node].bindWorld) * meshBindBy(skin, parent),
                               isBarred ? Membership::Impossible : newJoints});
    }
    return BoneId(bones.size() - 1);
}

void Skeleton::removeSkin(MeshId mesh) {
    const uint32_t skin = std::exchange(instances[mesh].skin, kNone);
    assert(skins[skin].added);
    skins.erase(skins.begin() + skin);
    for (Instance& instance : instances) instance.skin -= instance.skinned() && instance.skin > skin ? 1 : 0;
}

BoneId Skeleton::addStillBone(const std::string& name, BoneId parent) {
    const NodeId node = addNode({.name = name, .parent = bones[parent].node, .bindWorld = bindWorld(parent)});
    bones.push_back({.name = name,
                     .node = node,
                     .parent = parent,
                     .tail = bones[parent].tail * -0.3f,
                     .added = true,
                     .isStill = true});

    std::vector<bool> shared(skins.size());
    for (const Instance& instance : instances) {
        const uint32_t first = instances[instance.mesh].skin;
        if (instance.skinned() && instance.skin != first) shared[instance.skin] = shared[first] = true;
    }
    for (size_t skin = 0; skin < skins.size(); ++skin) {
        Joint joint = skins[skin].joints[parent];
        joint.node = node;
        if (shared[skin]) joint.membership = Membership::Impossible;
        skins[skin].joints.push_back(joint);
    }
    return BoneId(bones.size() - 1);
}

std::vector<glm::mat4> worldMatrices(const Skeleton& skeleton, std::span<const Transform> locals,
                                     std::span<const Transform> offsets) {
    struct Inherited {
        glm::mat4 unscaledWorld{1};
        glm::vec3 scale{1};       // The node's own, times `takenScale`.
        glm::vec3 takenScale{1};  // What it took from above along its own axes.
    };
    std::vector<glm::mat4> world(skeleton.nodes.size());
    std::vector<Inherited> inherited(skeleton.nodes.size());
    for (NodeId id = 0; id < skeleton.nodes.size(); ++id) {
        const Node& node = skeleton.nodes[id];
        Transform local = locals[id];
        glm::mat4 frame = node.parent == kNone ? skeleton.fileToWorld : world[node.parent];
        Inherited& own = inherited[id];
        if (node.parent != kNone && node.inheritance != ScaleInheritance::Full) {
            const Inherited& parent = inherited[node.parent];
            own.takenScale = node.inheritance == ScaleInheritance::AlongOwnAxes ? parent.scale : parent.takenScale;
            local.translation *= parent.scale;
            frame = parent.unscaledWorld;
        }
        own.scale = local.scale * own.takenScale;
        local.scale = glm::vec3(1);
        own.unscaledWorld = frame * local.matrix();
        const glm::mat4 scaling = Transform{.scale = own.scale}.matrix();
        world[id] = own.unscaledWorld * scaling;
        if (offsets.empty() || offsets[id] == Transform{}) continue;
        world[id] *= offsets[id].matrix();
        own.unscaledWorld = world[id] * inverseOrIdentity(scaling);
    }
    return world;
}

std::vector<Transform> savedLocals(const Skeleton& skeleton) {
    std::vector<Transform> locals(skeleton.nodes.size());
    std::ranges::transform(skeleton.nodes, locals.begin(), &Node::saved);
    return locals;
}

}  // namespace sinew
