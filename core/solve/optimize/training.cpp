#include "core/solve/optimize/training.h"

#include "core/base/phrase.h"

namespace sinew {
namespace {

/// Surfaces this near each other are tied together.
constexpr float kTieLength = 0.04f;

float scaleFor(const Assembly& assembly) {
    const Box bounds = assembly.boundsOfLook(0);
    const glm::vec3 sides = bounds.high - bounds.low;
    return 1.8f / std::max({sides.x, sides.y, sides.z, 1e-9f});
}

}  // namespace

Training::Training(const State& state)
    : joints(state.editedSkin()),
      pieces(state.editedSkin()),
      scale(scaleFor(*state.assembly)),
      contacts(state.editedSkin(), pieces, kTieLength / scale),
      poses(testPoses(state, kSolvedPoses / 3, false, 0)),
      motions(state.skeleton->bones.size()),
      centre_(state.rig->bindBounds.centre()) {
    // Animators scale a bone to hide what is on it, or to make a point. No weight can undo that.
    std::erase_if(poses, [&](const TestPose& pose) {
        for (BoneId bone = 0; bone < motions.size(); ++bone) {
            if (joints[bone].girth > 0 && !(std::abs(glm::determinant(pose.evaluated->motionOf(bone)) - 1) < 0.3f))
                return true;
        }
        return false;
    });
    poses.resize(std::min(poses.size(), kSolvedPoses / 2));
    for (const Pose& bend : joints.anyBends(uint32_t(kSolvedPoses - poses.size() + 1) / 2))
        poses.push_back({phrase("a test bend"), state.evaluate(bend), true});
    poses.resize(kSolvedPoses);
    for (size_t pose = 0; pose < poses.size(); ++pose) addMotions(pose);

    followers = Grouped<BoneId>::collect(motions.size(), [&](auto emit) {
        for (BoneId bone = 0; bone < motions.size(); ++bone) {
            if (joints[bone].leader != kNone) emit(joints[bone].leader, bone);
        }
    });
    for (uint32_t piece = 0; piece < pieces.size(); ++piece) {
        const RowView first = state.edited()[pieces.points[piece].front()];
        isRigid.push_back(std::ranges::all_of(pieces.points[piece], [&](VertexId point) {
            return largestDifference(first, state.edited()[point]) < 0.02f;
        }));
    }
}

void Training::addMotions(size_t pose) {
    for (BoneId bone = 0; bone < motions.size(); ++bone) {
        const glm::mat4 motion = poses[pose].evaluated->motionOf(bone);
        BoneMotions& group = motions[bone][pose / kLanes];
        const auto put = [lane = pose % kLanes](Vectors& into, glm::vec3 vector) {
            into.x[lane] = vector.x;
            into.y[lane] = vector.y;
            into.z[lane] = vector.z;
        };
        for (int axis = 0; axis < 3; ++axis) put(group.turn.columns[size_t(axis)], motion[axis]);
        put(group.shift, scaled(transformPoint(motion, centre_)));
    }
}

}  // namespace sinew
