#pragma once

#include "core/solve/fit/joints.h"
#include "core/state/state.h"

namespace sinew {

/// Poses limbs as a body moves them. Each call starts from the pose of the state that it was given.
class Poser {
public:
    /// `state` must outlive it.
    explicit Poser(const State& state);

    struct Reached {
        Pose pose;
        std::array<BoneId, 3> turned;
        float shortBy;  ///< Metres.
    };
    /// Turns the two joints above `bone` to put its own at `target`. An elbow bends forward and a knee back, and a foot
    /// stays level. Throws Error if there are no two such joints.
    Reached reach(BoneId bone, glm::vec3 target) const;

    /// The joints that curl when `bones` do: those and all under them, or of a hand its fingers alone.
    std::vector<BoneId> jointsToCurl(std::span<const BoneId> bones) const;
    /// Turns each about its own hinge. Fingers go toward the palm.
    Pose curl(std::span<const BoneId> joints, float degrees) const;

private:
    BoneId parentOf(BoneId bone) const { return state_.skeleton->bones[bone].parent; }
    BoneId jointAbove(BoneId bone) const;
    BoneId handOf(BoneId bone) const;
    /// In the bind pose.
    glm::vec3 hingeOf(BoneId bone, glm::vec3 along) const;
    glm::vec3 palmOf(BoneId hand) const;

    const State& state_;
    Joints joints_;
    std::vector<BodyPart> parts_;
    glm::vec3 forward_;
};

/// What poses `to` as the mirror image of `from`, with its `offset`; nothing if the character has no plane.
std::optional<Transform> mirroredOffset(const State& state, BoneId from, BoneId to, const Transform& offset);

}  // namespace sinew
