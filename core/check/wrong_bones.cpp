#include "core/base/parallel.h"
#include "core/check/scan.h"
#include "core/solve/bind/limb_choice.h"
#include "core/solve/fit/joints.h"

namespace sinew {
namespace {

/// Of the model's size. Nothing that is worn lies further from its bone.
constexpr float kOutOfReach = 0.2f;

/// Asks Bind what it thinks of the points that look suspicious at a glance.
class WrongBoneSearch {
public:
    explicit WrongBoneSearch(Scan& scan)
        : scan_(scan),
          state_(scan.state),
          skeleton_(*state_.skeleton),
          joints_(state_.skin()),
          kinds_(kindsOfBones(skeleton_)),
          headOf_(scan.pieces.size(), kNone) {
        const std::vector<uint32_t> usage = countVerticesByBone(state_.weights, kinds_.size());
        for (BoneId bone = 0; bone < usage.size(); ++bone) {
            if (usage[bone] > 0 && state_.rules.bones[bone].deforms) used_.push_back(bone);
        }
        for (const auto& [point, amount] : scan.points) {
            for (const auto& [bone, weight] : state_.weights[point]) {
                if (kinds_[bone] == BoneKind::Head && weight > 0.5f) headOf_[scan.pieces.of[point]] = bone;
            }
        }
    }

    void run() {
        std::vector<BoneId> suspects(scan_.points.size());
        parallelFor(suspects.size(), 1024, [&](size_t i) { suspects[i] = suspectAt(scan_.points[i].point); });
        std::map<uint32_t, std::vector<std::pair<VertexId, BoneId>>> byLook;
        for (size_t i = 0; i < suspects.size(); ++i) {
            const VertexId point = scan_.points[i].point;
            if (suspects[i] != kNone)
                byLook[state_.assembly->lookOf(state_.surface().meshOf(point))].emplace_back(point, suspects[i]);
        }
        for (const auto& [look, found] : byLook) confirm(look, found);
    }

private:
    float gapTo(BoneId bone, VertexId point) const {
        return distanceToSegment(state_.rig->bindPositions[point], joints_[bone].joint,
                                 joints_[bone].joint + joints_[bone].axis);
    }

    /// Hair with weight on an arm, if the piece is hair.
    bool drawsFromTheHead(BoneId bone, VertexId point) const {
        const uint32_t piece = scan_.pieces.of[point];
        return headOf_[piece] != kNone && kinds_[bone] == BoneKind::Limb &&
               scan_.pieces.bounds[piece].diagonal() < 0.6f * scan_.size &&
               !skeleton_.isAncestor(bone, headOf_[piece]) && !skeleton_.isAncestor(headOf_[piece], bone);
    }

    BoneId suspectAt(VertexId point) const {
        const RowView row = state_.weights[point];
        for (const auto& [bone, weight] : row) {
            const float share = weight / state_.rules.deformingSum(row);
            if (!state_.rules.bones[bone].deforms || share < 0.25f || bone == state_.rules.sink) continue;
            if (kinds_[bone] == BoneKind::Eye && share > 0.5f && headOf_[scan_.pieces.of[point]] != kNone) return bone;
            if (drawsFromTheHead(bone, point)) return bone;
            const float gap = gapTo(bone, point);
            if (gap < (kinds_[bone] > BoneKind::Twist ? kOutOfReach : 0.06f) * scan_.size) continue;
            const BoneId nearest = std::ranges::min(used_, {}, [&](BoneId other) { return gapTo(other, point); });
            if (gap > 2 * gapTo(nearest, point) && jointsBetween(skeleton_, bone, nearest) > 1) return bone;
        }
        return kNone;
    }

    void confirm(uint32_t look, std::span<const std::pair<VertexId, BoneId>> suspects) {
        scan_.progress.reach(0.2f);
        std::vector<BoneId> own = used_;
        std::erase_if(own, [&](BoneId bone) {
            return state_.assembly->characterOf(skeleton_, bone) != state_.assembly->characterOfLook(look);
        });
        if (own.empty()) return;
        const Body body(state_.skin(), scan_.pieces, kinds_, look, own);
        const std::vector<Limb> limbs = limbsOf(body);
        const LimbChoice choice(body, limbs);
        for (const auto& [point, bone] : suspects) {
            const Row likely = choice.at(point).shares;
            const bool isHair = choice.hangsFromTheSkull(scan_.pieces.of[point]);
            // What is worn may well follow the trunk or the head, whichever limb it hangs beside.
            const bool mayHangFromIt = isHair || (choice.wrapOf(scan_.pieces.of[point]) < 0.9f &&
                                                  gapTo(bone, point) < kOutOfReach * scan_.size);
            const auto accounts = [&](const Influence& share) {
                const bool leads = skeleton_.isAncestor(bone, share.bone);
                return share.bone == bone || (mayHangFromIt && (leads || kinds_[bone] == BoneKind::Head)) ||
                       (kinds_[bone] != BoneKind::Eye && !isHair && share.weight > 0.1f &&
                        jointsBetween(skeleton_, bone, share.bone) <= (leads ? 2U : 1U));
            };
            if (std::ranges::any_of(likely, accounts)) continue;
            Row without = scan_.sharesAt(point);
            addScaled(without, likely, std::exchange(weightOf(without, bone), 0));
            dropZeros(without);
            const PoseFit::Gap gap = scan_.fit.gap(point, scan_.sharesAt(point), without);
            if (gap.worst > (kinds_[bone] == BoneKind::Eye ? 0.0005f : 0.02f) * scan_.size)
                scan_.flag({ProblemKind::WrongBone, bone, point, gap.worst, gap.worstPose, bone});
        }
    }

    Scan& scan_;
    const State& state_;
    const Skeleton& skeleton_;
    Joints joints_;
    std::vector<BoneKind> kinds_;
    std::vector<BoneId> used_;
    std::vector<BoneId> headOf_;  // By piece: a head that carries some of it.
};

}  // namespace

void flagWrongBones(Scan& scan) { WrongBoneSearch(scan).run(); }

}  // namespace sinew
