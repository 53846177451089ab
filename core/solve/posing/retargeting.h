#pragma once

#include <memory>

#include "core/rig/anatomy.h"
#include "core/rig/clip.h"

namespace sinew {

/// Plays one skeleton's clips on another. Our limbs are first laid along the source's, as it stands at rest; each bone
/// then turns in the world as its source does. So rest pose, bone axes, facing and proportions may all differ.
class Retargeting {
public:
    /// `partners` has one of our bones, or kNone, for each of the source's.
    Retargeting(std::shared_ptr<const Skeleton> from, size_t sourceMorphs, std::shared_ptr<const Skeleton> to,
                std::span<const BoneId> partners);

    void apply(const Motion& motion, double seconds, std::span<Transform> locals) const;

private:
    /// By our node.
    struct Link {
        NodeId source = kNone;
        glm::quat rest{1, 0, 0, 0};  // From the source's axes to ours.
        bool travels = false;
    };

    std::vector<glm::quat> layAlongSource(std::span<const BoneId> sourceOf, std::span<const BodyPart> parts) const;

    std::shared_ptr<const Skeleton> from_;
    std::shared_ptr<const Skeleton> to_;
    size_t sourceMorphs_;
    glm::quat facing_;  // Turns the source to face as we do.
    float sizeRatio_ = 1;
    std::vector<Link> links_;
};

}  // namespace sinew
