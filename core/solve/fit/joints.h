#pragma once

#include "core/deform/pose.h"
#include "core/rig/anatomy.h"
#include "core/weights/skin_view.h"

namespace sinew {

/// How each joint of a skinned character can move, going by its name and by the skin that it carries.
class Joints {
public:
    /// What `skin` refers to must outlive it.
    explicit Joints(const SkinView& skin);

    struct Shape {
        BoneKind kind;
        glm::vec3 joint;
        glm::vec3 axis;   ///< To its other end.
        float girth = 0;  ///< 0 if it is the strongest bone nowhere.
        /// What it moves with: its parent, or for a foot that hangs from an IK control, the shin.
        BoneId leader;

        float slenderness() const { return girth > 0 ? glm::length(axis) / girth : 0; }
    };
    const Shape& operator[](BoneId bone) const { return shapes_[bone]; }

    /// Pairs of opposite poses, in which every joint of the body swings in any direction, a stubby one less far.
    /// Together they spread evenly over all that a joint could do.
    std::vector<Pose> anyBends(uint32_t pairs) const;
    /// The same within what a body does: elbows, knees and fingers are hinges.
    std::vector<Pose> plausibleBends(uint32_t pairs) const;
    /// The direction in which the end of a hinged bone goes; zero for any other.
    glm::vec3 flexOf(BoneId bone) const;

private:
    void measure();
    void findLeaders();
    bool follows(BoneId bone, BoneId leader) const;
    /// `turns` has a rotation vector for each bone, in the axes of the bind pose.
    Pose poseOf(std::span<const glm::vec3> turns) const;

    SkinView skin_;
    std::vector<Shape> shapes_;
};

}  // namespace sinew
