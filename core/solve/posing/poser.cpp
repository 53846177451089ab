#include "core/solve/posing/poser.h"

#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include "core/base/error.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/rig/bone_pairs.h"

namespace sinew {
namespace {

/// Adds a turn, given in the world, to a node that stands at `world`.
void addTurn(Pose& pose, NodeId node, const glm::mat4& world, glm::quat turn) {
    const glm::mat3 own = glm::mat3(inverseOrIdentity(world)) * glm::mat3_cast(turn) * glm::mat3(world);
    Transform offset = pose.offsetOf(node);
    offset.rotation = glm::normalize(offset.rotation * Transform::of(own).rotation);
    pose.setOffset(node, offset);
}

}  // namespace

Poser::Poser(const State& state)
    : state_(state),
      joints_(state.skin()),
      parts_(bodyPartsOf(*state.skeleton)),
      forward_(rotationFromDegrees({0, facingDegrees(*state.skeleton), 0}) * glm::vec3(0, 0, 1)) {}

/// A limb's segment may be several bones, of which the first is its joint.
BoneId Poser::jointAbove(BoneId bone) const {
    const float least = 0.005f * state_.rig->bindBounds.diagonal();
    BoneId above = parentOf(bone);
    const auto goesOn = [&] {
        return joints_[above].kind == BoneKind::Twist ||
               glm::distance(joints_[above].joint, joints_[bone].joint) < least ||
               (parts_[above] != BodyPart::Unknown && parts_[above] < BodyPart::Spine && !isFinger(parts_[above]) &&
                parentOf(above) != kNone && parts_[parentOf(above)] == parts_[above]);
    };
    while (above != kNone && goesOn()) above = parentOf(above);
    return above;
}

BoneId Poser::handOf(BoneId bone) const {
    BoneId above = parentOf(bone);
    while (above != kNone && parts_[above] != BodyPart::Hand) above = parentOf(above);
    return above;
}

/// The way that the palm faces: across the row of knuckles, and roughly down or toward the body.
glm::vec3 Poser::palmOf(BoneId hand) const {
    const Joints::Shape& shape = joints_[hand];
    const glm::vec3 outward = (shape.joint - state_.rig->bindBounds.centre()) * glm::vec3(1, 0, 1);
    const glm::vec3 rough = glm::vec3(0, -1, 0) - 0.7f * unitOr(outward - forward_ * glm::dot(outward, forward_), {});
    const auto knuckleOf = [&](BodyPart finger) -> std::optional<glm::vec3> {
        std::optional<glm::vec3> found;
        for (BoneId bone = hand + 1; bone < parts_.size() && !found; ++bone) {
            if (parts_[bone] == finger && handOf(bone) == hand) found = joints_[bone].joint - shape.joint;
        }
        return found;
    };
    const auto index = knuckleOf(BodyPart::Index);
    const auto last = knuckleOf(BodyPart::Little).or_else([&] { return knuckleOf(BodyPart::Ring); });
    if (!index || !last) return glm::normalize(rough);
    const glm::vec3 across = unitOr(glm::cross(*index, *last), rough);
    const int side = sideInName(state_.skeleton->bones[hand].name);
    return across * (side != 0 ? -float(side) : std::copysign(1.0f, glm::dot(across, rough)));
}

glm::vec3 Poser::hingeOf(BoneId bone, glm::vec3 along) const {
    glm::vec3 flex = parts_[bone] == BodyPart::Shin      ? -forward_
                     : parts_[bone] == BodyPart::Forearm ? forward_
                                                         : joints_.flexOf(bone);
    if (const BoneId hand = handOf(bone); hand != kNone) {
        flex = palmOf(hand);
        // The thumb closes across the palm.
        if (parts_[bone] == BodyPart::Thumb) flex += 1.5f * unitOr(joints_[hand].axis, {});
    }
    if (flex == glm::vec3(0))
        flex = std::abs(glm::dot(unitOr(along, {}), forward_)) < 0.7f ? forward_ : glm::vec3(0, -1, 0);
    return unitOr(glm::cross(along, flex), {1, 0, 0});
}

Poser::Reached Poser::reach(BoneId bone, glm::vec3 target) const {
    const BoneId middle = jointAbove(bone);
    const BoneId root = middle == kNone ? middle : jointAbove(middle);
    if (root == kNone) throw Error(phrase("%1 does not have two joints above it", inQuotes(state_.nameOf(bone))));
    const auto nodeOf = [&](BoneId of) { return state_.skeleton->bones[of].node; };
    const auto start = state_.evaluate(state_.pose);
    const glm::vec3 upper = start->head(middle) - start->head(root);
    const glm::vec3 lower = start->head(bone) - start->head(middle);

    // A limb that is modelled bent says itself which way it bends, as an animal's hock does.
    const glm::vec3 lowerAtBind = joints_[bone].joint - joints_[middle].joint;
    const glm::vec3 bent = glm::cross(unitOr(joints_[middle].joint - joints_[root].joint, {}), unitOr(lowerAtBind, {}));
    const bool isNamed = parts_[middle] == BodyPart::Shin || parts_[middle] == BodyPart::Forearm;
    const glm::vec3 hingeAtBind = glm::length(bent) > (isNamed ? 0.35f : 0.05f) ? bent : hingeOf(middle, lowerAtBind);
    const glm::mat3 motion = start->motionOf(root);
    const glm::vec3 hinge = unitOr(motion * hingeAtBind, {1, 0, 0}) * std::copysign(1.0f, glm::determinant(motion));

    // The law of cosines, in the plane of the hinge.
    const auto flat = [&](glm::vec3 vector) { return vector - hinge * glm::dot(vector, hinge); };
    const glm::vec3 way = target - start->head(root);
    const auto squared = [](auto value) { return glm::dot(value, value); };
    const float cosine =
        (squared(way) - squared(glm::dot(upper + lower, hinge)) - squared(flat(upper)) - squared(flat(lower))) /
        std::max(2 * glm::length(flat(upper)) * glm::length(flat(lower)), 1e-20f);
    const float now = std::atan2(glm::dot(glm::cross(upper, lower), hinge), glm::dot(flat(upper), flat(lower)));
    const glm::quat bend = glm::angleAxis(std::acos(std::clamp(cosine, -0.97f, 1.0f)) - now, hinge);
    const glm::quat swing(unitOr(upper + bend * lower, {0, 1, 0}), unitOr(way, {0, 1, 0}));

    Reached reached{state_.pose, {root, middle, bone}, 0};
    addTurn(reached.pose, nodeOf(middle), start->nodeWorld(nodeOf(middle)), bend);
    addTurn(reached.pose, nodeOf(root), start->nodeWorld(nodeOf(root)), swing);
    if (parts_[bone] == BodyPart::Foot)
        addTurn(reached.pose, nodeOf(bone), start->nodeWorld(nodeOf(bone)), glm::conjugate(swing * bend));
    reached.shortBy = glm::distance(state_.evaluate(reached.pose)->head(bone), target);
    return reached;
}

std::vector<BoneId> Poser::jointsToCurl(std::span<const BoneId> bones) const {
    std::vector<bool> isUnder(parts_.size());
    std::vector<BoneId> joints;
    for (BoneId bone = 0; bone < parts_.size(); ++bone) {
        isUnder[bone] = std::ranges::contains(bones, bone) || (parentOf(bone) != kNone && isUnder[parentOf(bone)]);
        const BoneKind kind = joints_[bone].kind;
        const bool bends = isOfTheBody(kind) || kind == BoneKind::Strand;
        const bool isPalm =
            parts_[bone] == BodyPart::Hand || hasWord(state_.skeleton->bones[bone].name, R"(\w*carpal|palm|in hand)");
        if (isUnder[bone] && bends && !isPalm) joints.push_back(bone);
    }
    return joints;
}

Pose Poser::curl(std::span<const BoneId> joints, float degrees) const {
    Pose pose = state_.pose;
    for (const BoneId bone : joints) {
        const bool isThumb = parts_[bone] == BodyPart::Thumb;
        const float part = !isThumb                                                                     ? 1
                           : parts_[parentOf(bone) == kNone ? bone : parentOf(bone)] == BodyPart::Thumb ? 0.55f
                                                                                                        : 0.25f;
        addTurn(pose, state_.skeleton->bones[bone].node, state_.skeleton->bindWorld(bone),
                glm::angleAxis(glm::radians(degrees * part), hingeOf(bone, joints_[bone].axis)));
    }
    return pose;
}

std::optional<Transform> mirroredOffset(const State& state, BoneId from, BoneId to, const Transform& offset) {
    const Skeleton& skeleton = *state.skeleton;
    return state.assembly->mirror().planeOf(skeleton, to).transform([&](const Plane& plane) {
        const glm::mat4 reflection(glm::mat3(1) - 2.0f * glm::outerProduct(plane.normal, plane.normal));
        const glm::mat4 axes =
            glm::mat3(inverseOrIdentity(skeleton.bindWorld(to)) * reflection * skeleton.bindWorld(from));
        return offset == Transform{} ? offset : Transform::of(axes * offset.matrix() * inverseOrIdentity(axes));
    });
}

}  // namespace sinew
