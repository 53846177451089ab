#include "core/solve/bind/bone_segments.h"

#include <glm/gtc/quaternion.hpp>

namespace sinew {
namespace {

class SegmentLayout {
public:
    SegmentLayout(const SkinView& skin, uint32_t look, std::span<const BoneId> bones)
        : skeleton_(skin.skeleton),
          tree_(skin.assembly.treeOf(look)),
          size_(skin.assembly.boundsOfLook(look).diagonal()),
          bones_(bones),
          isUsed_(skeleton_.bones.size()),
          leadsToUsed_(skeleton_.bones.size()) {
        for (const BoneId bone : bones) isUsed_[bone] = leadsToUsed_[bone] = true;
        for (auto bone = BoneId(isUsed_.size()); bone-- > 0;) {
            if (leadsToUsed_[bone] && parentOf(bone) != kNone) leadsToUsed_[parentOf(bone)] = true;
        }
        children_ = Grouped<BoneId>::collect(isUsed_.size(), [&](auto emit) {
            for (BoneId bone = 0; bone < isUsed_.size(); ++bone) {
                if (parentOf(bone) != kNone) emit(parentOf(bone), bone);
            }
        });
        findBoneAxis();
    }

    std::vector<Segment> segments() const {
        std::vector<Segment> all;
        for (const BoneId bone : bones_) addSegments(bone, all);
        for (Segment& segment : all) segment.girth = girthOf(segment);
        return all;
    }

private:
    BoneId parentOf(BoneId bone) const { return skeleton_.bones[bone].parent; }
    glm::mat3 axesOf(BoneId bone) const {
        const glm::mat3 axes(skeleton_.nodes[skeleton_.bones[bone].node].bindWorld);
        return {unitOr(axes[0], {}), unitOr(axes[1], {}), unitOr(axes[2], {})};
    }

    /// Most rigs point the same local axis of every bone at the next one.
    void findBoneAxis() {
        glm::vec3 votes(0);
        float voters = 0;
        for (const BoneId bone : bones_) {
            if (children_[bone].size() != 1) continue;
            votes += glm::abs(unitOr(skeleton_.bindHead(children_[bone].front()) - skeleton_.bindHead(bone), {}) *
                              axesOf(bone));
            ++voters;
        }
        for (int axis = 0; axis < 3; ++axis) {
            if (votes[axis] > 0.8f * voters) axis_ = axis;
        }
    }

    /// The way that a bone points, going by its own axes if the rig is regular, and else by its parent.
    glm::vec3 directionOf(BoneId bone) const {
        const BoneId parent = parentOf(bone);
        const glm::vec3 onward = parent == kNone
                                     ? glm::vec3(0, 1, 0)
                                     : unitOr(skeleton_.bindHead(bone) - skeleton_.bindHead(parent), {0, 1, 0});
        if (!axis_) return onward;
        // Mirrored limbs often point the axis backward, and then their parents do too.
        const glm::vec3 reference = parent == kNone ? axesOf(bone)[*axis_] : axesOf(parent)[*axis_];
        const bool backward = glm::dot(reference, onward) < -0.9f && glm::dot(axesOf(bone)[*axis_], onward) < 0;
        return axesOf(bone)[*axis_] * (backward ? -1.0f : 1.0f);
    }

    void addSegments(BoneId bone, std::vector<Segment>& all) const {
        const glm::vec3 head = skeleton_.bindHead(bone);
        const glm::vec3 direction = directionOf(bone);
        std::vector<glm::vec3> ends;
        for (const BoneId child : children_[bone]) {
            const glm::vec3 end = skeleton_.bindHead(child);
            // Joints at the end of a chain mark its tip; unused ones elsewhere are helpers and attachments.
            const bool marksTip = children_[bone].size() == 1 && glm::dot(unitOr(end - head, {}), direction) > 0.7f;
            if ((leadsToUsed_[child] || marksTip) && glm::distance(end, head) > 1e-3f * size_) ends.push_back(end);
        }
        const auto isInLine = [&](glm::vec3 end) { return glm::dot(unitOr(end - head, {}), direction) > 0.9f; };
        const auto inLineCount = std::ranges::count_if(ends, isInLine);
        // A head has many joints in its face, and none at its top.
        if (ends.empty() || (inLineCount == 0 && ends.size() >= 4)) {
            // It runs on to near where it would leave the body.
            const float parentLength =
                parentOf(bone) == kNone ? size_ : glm::distance(head, skeleton_.bindHead(parentOf(bone)));
            const float longest = std::clamp(2 * parentLength, 0.02f * size_, 0.3f * size_);
            all.push_back(
                {bone, head,
                 head + direction * std::min(0.85f * depthAlong({head, direction}, longest * 1.5f), longest)});
        }
        // Where a limb branches off, the stretch up to its joint is the parent's, but not the joint's own flesh.
        for (const glm::vec3& end : ends) {
            const bool carriesOn = ends.size() == 1 || (isInLine(end) && inLineCount == 1);
            all.push_back({bone, head, glm::mix(head, end, carriesOn ? 1 : 0.75f)});
        }
    }

    /// How far it is to the outside, past such things as eyes and the cap of a neck.
    float depthAlong(const Ray& ray, float most) const {
        float depth = 0;
        for (int layer = 0; layer < 8; ++layer) {
            const SurfacePoint hit = tree_.firstHit({ray.at(depth + 1e-4f * size_), ray.direction},
                                                    layer == 0 ? size_ : std::max(most - depth, 0.0f));
            if (!hit.found()) break;
            depth += hit.distance + 1e-4f * size_;
        }
        return depth;
    }

    float girthOf(const Segment& segment) const {
        constexpr int kRays = 24;
        const glm::vec3 along = unitOr(segment.to - segment.from, {0, 1, 0});
        std::array<float, kRays> reaches{};
        for (int ray = 0; ray < kRays; ++ray) {
            const glm::vec3 from = glm::mix(segment.from, segment.to, (float(ray) + 0.5f) / kRays);
            const SurfacePoint hit =
                tree_.firstHit({from, glm::angleAxis(2.4f * float(ray), along) * perpendicularTo(along)}, size_);
            reaches[ray] = hit.found() ? hit.distance : 0;
        }
        std::ranges::sort(reaches);
        return reaches[kRays / 3];
    }

    const Skeleton& skeleton_;
    const TriangleTree& tree_;
    float size_;
    std::span<const BoneId> bones_;
    std::vector<bool> isUsed_;
    std::vector<bool> leadsToUsed_;
    Grouped<BoneId> children_;
    std::optional<int> axis_;
};

}  // namespace

std::vector<Segment> segmentsOf(const SkinView& skin, uint32_t look, std::span<const BoneId> bones) {
    return SegmentLayout(skin, look, bones).segments();
}

}  // namespace sinew
