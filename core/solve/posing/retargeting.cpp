#include "core/solve/posing/retargeting.h"

#include <glm/gtc/quaternion.hpp>

#include "core/rig/bone_pairs.h"

namespace sinew {
namespace {

glm::quat rotationOf(const glm::mat4& matrix) { return Transform::of(matrix).rotation; }

/// A spine, a collarbone or a foot has a slant of its own, which is its shape and not a pose.
bool isPosedAtRest(BodyPart part) {
    using enum BodyPart;
    return isFinger(part) || part == Thigh || part == Shin || part == Hand || part == Forearm || part == UpperArm;
}

}  // namespace

Retargeting::Retargeting(std::shared_ptr<const Skeleton> from, size_t sourceMorphs, std::shared_ptr<const Skeleton> to,
                         std::span<const BoneId> partners)
    : from_(std::move(from)),
      to_(std::move(to)),
      sourceMorphs_(sourceMorphs),
      facing_(rotationFromDegrees({0, facingDegrees(*to_) - facingDegrees(*from_), 0})),
      links_(to_->nodes.size()) {
    std::vector<BoneId> sourceOf(to_->bones.size(), kNone);
    for (BoneId bone = 0; bone < partners.size(); ++bone) {
        if (partners[bone] != kNone) sourceOf[partners[bone]] = bone;
    }
    std::vector<BodyPart> parts = bodyPartsOf(*to_);
    const std::vector<BodyPart> theirParts = bodyPartsOf(*from_);
    for (BoneId bone = 0; bone < parts.size(); ++bone) {
        if (parts[bone] == BodyPart::Unknown && sourceOf[bone] != kNone) parts[bone] = theirParts[sourceOf[bone]];
    }
    const std::vector<glm::quat> laid = layAlongSource(sourceOf, parts);
    std::vector<bool> isCarried(parts.size());
    glm::vec2 legs(0);
    glm::vec2 all(0);
    for (BoneId bone = 0; bone < parts.size(); ++bone) {
        const BoneId parent = to_->bones[bone].parent;
        const BoneId source = sourceOf[bone];
        // Clips move the hips as well as the root above them.
        isCarried[bone] = parent != kNone && (isCarried[parent] || sourceOf[parent] != kNone);
        if (source == kNone) continue;
        links_[to_->bones[bone].node] = {from_->bones[source].node,
                                         glm::conjugate(facing_ * rotationOf(from_->bindWorld(source))) * laid[bone] *
                                             rotationOf(to_->bindWorld(bone)),
                                         !isCarried[bone] || parts[bone] == BodyPart::Hips};
        BoneId above = parent;
        while (above != kNone && sourceOf[above] == kNone) above = to_->bones[above].parent;
        if (above == kNone) continue;
        const glm::vec2 lengths(glm::distance(to_->bindHead(bone), to_->bindHead(above)),
                                glm::distance(from_->bindHead(source), from_->bindHead(sourceOf[above])));
        all += lengths;
        if (parts[bone] == BodyPart::Shin || parts[bone] == BodyPart::Foot) legs += lengths;
    }
    // By the legs, so that feet do not slide.
    const glm::vec2 sizes = legs.y > 0 ? legs : all;
    if (sizes.y > 0) sizeRatio_ = sizes.x / sizes.y;
}

/// For each bone, the turn from our bind pose to the source's.
std::vector<glm::quat> Retargeting::layAlongSource(std::span<const BoneId> sourceOf,
                                                   std::span<const BodyPart> parts) const {
    const std::vector<BoneKind> kinds = kindsOfBones(*to_);
    const auto firstUnder = [&](BoneId bone, const auto& suits) {
        for (BoneId other = bone + 1; other < parts.size(); ++other) {
            if (sourceOf[other] != kNone && kinds[other] != BoneKind::Twist && suits(parts[other]) &&
                to_->isAncestor(bone, other))
                return other;
        }
        return BoneId(kNone);
    };
    std::vector<glm::quat> laid;
    for (BoneId bone = 0; bone < parts.size(); ++bone) {
        const BoneId parent = to_->bones[bone].parent;
        // A foot stays flat, however the legs were spread.
        glm::quat turn = parent == kNone || parts[bone] == BodyPart::Foot ? glm::quat(1, 0, 0, 0) : laid[parent];
        const auto waysTo = [&](BoneId start, BoneId end) {
            return std::pair(unitOr(turn * (to_->bindHead(end) - to_->bindHead(start)), {}),
                             unitOr(facing_ * (from_->bindHead(sourceOf[end]) - from_->bindHead(sourceOf[start])), {}));
        };
        const auto under = [&](BodyPart wanted) {
            return firstUnder(bone, [&](BodyPart part) { return part == wanted; });
        };
        BoneId next = kNone;
        if (sourceOf[bone] != kNone && isPosedAtRest(parts[bone])) {
            next = parts[bone] == BodyPart::Hand ? under(BodyPart::Middle) : firstUnder(bone, [&](BodyPart part) {
                return part != BodyPart::Unknown && (part != parts[bone] || isFinger(part));
            });
        }
        if (next != kNone) {
            const auto [ours, theirs] = waysTo(bone, next);
            if (ours != glm::vec3(0) && theirs != glm::vec3(0)) turn = glm::quat(ours, theirs) * turn;
            // The row of knuckles says how a hand is rolled.
            const BoneId index = parts[bone] == BodyPart::Hand ? under(BodyPart::Index) : kNone;
            const BoneId ring = index != kNone ? under(BodyPart::Ring) : kNone;
            if (ring != kNone) {
                const auto [row, theirRow] = waysTo(index, ring);
                turn = glm::angleAxis(std::atan2(glm::dot(glm::cross(row, theirRow), theirs),
                                                 glm::dot(glm::cross(row, theirs), glm::cross(theirRow, theirs))),
                                      theirs) *
                       turn;
            }
        }
        laid.push_back(glm::normalize(turn));
    }
    return laid;
}

void Retargeting::apply(const Motion& motion, double seconds, std::span<Transform> locals) const {
    std::vector<Transform> sourceLocals = savedLocals(*from_);
    std::vector<float> ignored(sourceMorphs_);
    motion(seconds, sourceLocals, ignored);
    const std::vector<glm::mat4> source = worldMatrices(*from_, sourceLocals);
    std::vector<glm::mat4> world(links_.size());
    std::vector<bool> isDriven(links_.size());
    for (NodeId id = 0; id < links_.size(); ++id) {
        const Node& node = to_->nodes[id];
        const Link& link = links_[id];
        const glm::mat4& parent = node.parent == kNone ? to_->fileToWorld : world[node.parent];
        isDriven[id] = link.source != kNone || (node.parent != kNone && isDriven[node.parent]);
        if (link.source != kNone) {
            locals[id].rotation =
                glm::conjugate(rotationOf(parent)) * facing_ * rotationOf(source[link.source]) * link.rest;
            const glm::vec3 travelled =
                facing_ * glm::vec3(source[link.source][3] - from_->nodes[link.source].bindWorld[3]) * sizeRatio_;
            if (link.travels)
                locals[id].translation =
                    transformPoint(inverseOrIdentity(parent), glm::vec3(node.bindWorld[3]) + travelled);
        } else if (isDriven[id]) {
            // The file may have been saved in a pose, which is no part of this clip.
            locals[id].rotation = rotationOf(inverseOrIdentity(to_->nodes[node.parent].bindWorld) * node.bindWorld);
        }
        world[id] = parent * locals[id].matrix();
    }
}

}  // namespace sinew
