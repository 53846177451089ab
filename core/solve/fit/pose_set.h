#pragma once

#include "core/state/state.h"

namespace sinew {

struct TestPose {
    std::string name;  ///< "Run, frame 12"
    std::shared_ptr<const EvaluatedPose> evaluated;
    bool generated = false;
};

/// The poses that weights are judged in: the current one, the saved ones, up to `clipPoses` extremes of
/// the clips, and generated bends of every joint, so that a file with no animation has some too.
std::vector<TestPose> testPoses(const State& state, size_t clipPoses, bool withCurrent, uint32_t bendPairs = 3);
/// The saved poses, the clips' extremes, and bends that a body could make.
std::vector<TestPose> plausiblePoses(const State& state, size_t clipPoses);
std::vector<TestPose> currentPoseOnly(const State& state);

/// Every joint turned by `degrees` from the bind pose, about an axis that depends on `seed` alone.
Pose bendEveryJoint(const Skeleton& skeleton, uint32_t seed, float degrees);

/// A generated pose with only the joints that move `bones` against each other still bent.
Pose onlyBetween(const Skeleton& skeleton, Pose pose, std::span<const BoneId> bones);

}  // namespace sinew
