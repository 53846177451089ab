#pragma once

#include "core/solve/fit/pose_set.h"
#include "core/weights/write_rule.h"

namespace sinew {

/// Solves for the shares that bring a vertex closest to targets in several poses at once. A linearly
/// skinned position is linear in the shares, so this is a small least-squares problem over shares that
/// are not negative and keep their sum (Mohr, Tokheim and Gleicher, 2003; Le and Deng, 2012).
///
/// All rows here are shares. Locked bones keep theirs, and no bone is ever added. Any thread may call.
class PoseFit {
public:
    /// What `skin` refers to and `rule` must outlive it.
    PoseFit(const SkinView& skin, const WriteRule& rule, std::vector<TestPose> poses)
        : skin_(skin), rule_(rule), poses_(std::move(poses)) {}

    struct Gap {
        float mean = 0;  ///< Metres, over the poses.
        float worst = 0;
        size_t worstPose = 0;
    };
    /// How far apart two rows put the point.
    Gap gap(VertexId point, RowView a, RowView b) const;

    /// The bones of `shares`, weighted to put the point where `target` would.
    Row follow(VertexId point, RowView shares, RowView target) const;
    /// The same, to move the point by `offset` in the first pose.
    Row shift(VertexId point, RowView shares, glm::vec3 offset) const;
    /// At most `most` of the bones of `shares`, weighted to keep the point where it goes now.
    Row reduce(VertexId point, RowView shares, size_t most) const;

    /// Where one bone alone would take the point.
    glm::vec3 carriedBy(VertexId point, BoneId bone, size_t pose) const;
    const std::vector<TestPose>& poses() const { return poses_; }

private:
    class Problem;

    SkinView skin_;
    const WriteRule& rule_;
    std::vector<TestPose> poses_;
};

}  // namespace sinew
