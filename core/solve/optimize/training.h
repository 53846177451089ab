#pragma once

#include "core/solve/contacts.h"
#include "core/solve/fit/joints.h"
#include "core/solve/fit/pose_set.h"
#include "core/solve/optimize/lanes.h"

namespace sinew {

/// What Optimize needs to know of a character, and that does not change while it works: the poses that it solves over,
/// the joints and the pieces. Its lengths are those of a model that is 1.8 long.
class Training {
public:
    /// `state` must outlive it.
    explicit Training(const State& state);
    Training(const Training&) = delete;
    Training& operator=(const Training&) = delete;

    glm::vec3 scaled(glm::vec3 world) const { return (world - centre_) * scale; }

    /// No bend says how a face should move, so its bones keep their shares as locked ones do.
    bool mayChange(const WriteRule& rule, VertexId point, BoneId bone) const {
        return rule.isFree(point, bone) && !isOfTheFace(joints[bone].kind);
    }

    Joints joints;
    Pieces pieces;
    float scale;
    Contacts contacts;
    /// Generated bends, the saved poses and the clips' extremes.
    std::vector<TestPose> poses;
    std::vector<OverPoses<BoneMotions>> motions;  ///< By bone.
    Grouped<BoneId> followers;                    ///< By bone: those that it leads.
    std::vector<bool> isRigid;                    ///< By piece: all its points have the same shares.

private:
    void addMotions(size_t pose);

    glm::vec3 centre_;
};

}  // namespace sinew
