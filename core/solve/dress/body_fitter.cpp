#include "core/solve/dress/body_fitter.h"

#include <Eigen/Cholesky>
#include <glm/gtc/quaternion.hpp>
#include <ranges>

#include "core/base/parallel.h"
#include "core/solve/fit/joints.h"

namespace sinew {
namespace {

constexpr size_t kSkinSamples = 4000;
/// The first rounds, from every start, use one sample in so many.
constexpr size_t kCoarse = 4;
/// A fit has to leave less than this part of the misfit to be believed.
constexpr float kClearlyBetter = 0.65f;
constexpr float kBetter = 0.9f;

float saturated(float ratio) { return ratio * ratio / (1 + ratio * ratio); }

glm::vec3 vectorOf(glm::quat turn) { return 2.0f * (turn.w < 0 ? -1.0f : 1.0f) * glm::vec3(turn.x, turn.y, turn.z); }

}  // namespace

/// One pose of the body, and how it is improved.
class BodyFitter::Trial {
public:
    /// `unit` is the scale that is likely, and `gauge` the one that distances are judged at.
    Trial(const BodyFitter& fitter, std::span<const SurfaceSample> garment, float unit, float gauge)
        : fitter_(&fitter),
          garment_(garment),
          unit_(unit),
          near_(0.007f * fitter.height_ * gauge),
          scale_(unit),
          centre_(fitter.joints_.front().place * unit),
          turns_(fitter.joints_.size(), glm::quat(1, 0, 0, 0)),
          isHeld_(turns_.size()),
          offset_(0.5f * near_) {}

    void standAt(glm::vec3 centre, glm::quat facing) {
        centre_ = centre;
        turns_.front() = facing_ = facing;
    }

    /// Down toward the feet, or up for a negative angle.
    void lowerArms(float degrees) {
        for (const auto& [joint, turn] : std::views::zip(fitter_->joints_, turns_)) {
            if (joint.isArm)
                turn = rotationFromVector(unitOr(glm::cross(joint.axis, {0, -1, 0}), {}) * glm::radians(degrees));
        }
    }

    /// Takes `rounds` steps, each with a narrower idea of which cloth is near.
    void improve(int rounds, size_t stride, float widest) {
        for (int round = 0; round < rounds; ++round) {
            match(motions(), stride);
            step(near_ * std::pow(widest, std::max(0.0f, 1 - 1.3f * float(round) / float(rounds))));
        }
        match(motions(), stride);
    }

    void match(std::span<const glm::mat4> motions, size_t stride) {
        // A place and a normal make one point, so that a sleeve does not take the ribs beside it for its arm.
        const float facing = 0.03f * fitter_->height_ * scale_;
        const auto count = Eigen::Index((fitter_->skin_.size() + stride - 1) / stride);
        Eigen::Array<float, Eigen::Dynamic, 6> skin(count, 6);
        for (Eigen::Index i = 0; i < count; ++i) {
            const SkinSample& sample = fitter_->skin_[size_t(i) * stride];
            glm::mat4 blend(0);
            for (const auto& [joint, share] : sample.joints) blend += motions[joint] * share;
            const glm::vec3 at = transformPoint(blend, sample.position);
            const glm::vec3 normal = unitOr(glm::mat3(blend) * sample.normal, {}) * facing;
            skin.row(i) << at.x, at.y, at.z, normal.x, normal.y, normal.z;
        }
        const float spacing = 0.009f * fitter_->height_ * scale_ * std::sqrt(float(stride));
        pairs_.clear();
        Eigen::ArrayXf apart(count);
        for (const SurfaceSample& cloth : garment_ | std::views::stride(stride)) {
            const glm::vec3 at = cloth.position;
            const glm::vec3 normal = cloth.normal * facing;
            apart = (skin.col(0) - at.x).square() + (skin.col(1) - at.y).square() + (skin.col(2) - at.z).square() +
                    (skin.col(3) - normal.x).square() + (skin.col(4) - normal.y).square() +
                    (skin.col(5) - normal.z).square();
            const Eigen::Index i = std::min(std::ranges::find(apart, apart.minCoeff()) - apart.begin(), count - 1);
            Pair pair{&fitter_->skin_[size_t(i) * stride],
                      {skin(i, 0), skin(i, 1), skin(i, 2)},
                      glm::vec3(skin(i, 3), skin(i, 4), skin(i, 5)) / facing};
            const glm::vec3 across = at - pair.position;
            pair.agreement = glm::dot(pair.normal, cloth.normal);
            pair.gap = glm::dot(across, pair.normal);
            // Past the end of the skin that it faces, the way to the cloth is not along the normal.
            const glm::vec3 aside = across - pair.gap * pair.normal;
            const glm::vec3 way =
                pair.gap * pair.normal + unitOr(aside, {}) * std::max(0.0f, glm::length(aside) - spacing);
            const float sign = pair.gap < 0 ? -1 : 1;
            pair.direction = unitOr(sign * way, pair.normal);
            pair.gap = sign * glm::length(way);
            pairs_.push_back(pair);
        }
    }

    /// Of the last match.
    float misfit() const {
        float sum = 0;
        for (const Pair& pair : pairs_) {
            sum += saturated((pair.gap - offset_) / near_) + saturated(std::min(pair.gap, 0.0f) / near_) +
                   0.5f * std::min(1 - pair.agreement, 1.0f);
        }
        return sum / float(pairs_.size()) + 0.03f * offset_ / near_;
    }

    /// The part of the cloth that does not lie over skin, within `furthest` times what counts as near.
    float strayPart(float furthest = 8) const {
        return float(std::ranges::count_if(pairs_,
                                           [&](const Pair& pair) {
                                               return pair.gap < -0.5f * near_ || pair.gap > furthest * near_ ||
                                                      pair.agreement < 0.3f ||
                                                      glm::dot(pair.direction, pair.normal) < 0.8f;
                                           })) /
               float(pairs_.size());
    }

    /// The misfit, and a little for all that a modeller is unlikely to have done.
    float cost() const {
        float turned = 0;
        for (size_t joint = 1; joint < turns_.size(); ++joint)
            turned += fitter_->joints_[joint].stiffness * glm::length(vectorOf(turns_[joint]));
        return misfit() + 0.3f * std::abs(std::log(scale_ / unit_)) + 0.003f * turned + handicap;
    }

    void settleOffset() {
        std::vector<float> gaps(std::from_range, pairs_ | std::views::transform(&Pair::gap));
        std::ranges::sort(gaps);
        offset_ = std::clamp(gaps[gaps.size() / 2], 0.0f, 2 * near_);
    }

    /// Takes back each change that gains next to nothing, and the turn of a limb that the cloth does not go round:
    /// legs would spread to touch a skirt.
    void simplify() {
        const auto tryOut = [&](const auto& change) {
            Trial other = *this;
            change(other);
            other.improve(4, 1, 1);
            if (other.misfit() < 1.05f * misfit() + 0.01f) *this = other;
        };
        for (size_t joint = 1; joint < turns_.size(); ++joint) {
            if (!isWrapped(joint) || glm::angle(turns_[joint]) < glm::radians(4.0f)) hold(joint);
        }
        improve(4, 1, 1.5f);
        tryOut([](Trial& other) { other.hold(0); });
        tryOut([](Trial& other) { std::tie(other.scale_, other.holdsScale_) = std::pair(other.unit_, true); });
        tryOut([](Trial& other) {
            for (size_t joint = 1; joint < other.turns_.size(); ++joint) other.hold(joint);
        });
        tryOut([](Trial& other) {
            std::tie(other.centre_, other.holdsPlace_) =
                std::pair(other.fitter_->joints_.front().place * other.scale_, true);
        });
    }

    /// Whether the cloth goes round a limb, or round the body. A cape would fit wherever it was pressed.
    bool isWrapped(size_t joint) const {
        glm::vec3 facing(0);
        float count = 0;
        for (const Pair& pair : pairs_) {
            const float share = joint == 0 ? 1 : weightIn(pair.sample->joints, BoneId(joint));
            if (share < 0.5f || std::abs(pair.gap) > 4 * near_ || pair.agreement < 0.7f) continue;
            facing += pair.normal;
            ++count;
        }
        return count >= 6 && glm::length(facing) < (joint == 0 || fitter_->joints_[joint].isArm ? 0.6f : 0.4f) * count;
    }

    /// By joint.
    std::vector<glm::mat4> motions() const {
        std::vector<glm::mat4> all;
        for (const auto& [joint, turn] : std::views::zip(fitter_->joints_, turns_)) {
            const glm::mat4 placed = all.empty() ? Transform{centre_, turn, glm::vec3(scale_)}.matrix()
                                                 : all[joint.parent] * Transform{joint.place, turn}.matrix();
            all.push_back(placed * Transform{-joint.place}.matrix());
        }
        return all;
    }

    BodyFit result() const {
        const std::vector<glm::mat4> byJoint = motions();
        const glm::vec3 middle = boundsOf(positionsOf(garment_)).centre();
        BodyFit fit{.scale = scale_,
                    .shift = middle - scale_ * transformPoint(inverseOrIdentity(byJoint.front()), middle)};
        for (const uint32_t joint : fitter_->jointOf_) fit.motions.push_back(byJoint[joint]);
        for (const glm::quat& turn : turns_ | std::views::drop(1))
            fit.limbDegrees = std::max(fit.limbDegrees, glm::degrees(glm::angle(turn)));
        return fit;
    }

    float handicap = 0;

private:
    struct Pair {
        const SkinSample* sample;
        glm::vec3 position;
        glm::vec3 normal;
        glm::vec3 direction{0};
        float gap = 0;  // Negative for cloth under the skin.
        float agreement = 0;
    };

    void hold(size_t joint) {
        turns_[joint] = joint == 0 ? facing_ : glm::quat(1, 0, 0, 0);
        isHeld_[joint] = true;
    }

    /// Gauss-Newton, with Cauchy's weights. The unknowns are a move, a scale, the offset, and a turn for each joint.
    void step(float width) {
        constexpr Eigen::Index kScale = 3;
        constexpr Eigen::Index kOffset = 4;
        constexpr Eigen::Index kTurns = 5;
        const std::vector<glm::mat4> moved = motions();
        const float length = fitter_->height_ * scale_;
        const Eigen::Index size = kTurns + 3 * Eigen::Index(turns_.size());
        const auto put = [](auto&& into, glm::vec3 vector) { into += Eigen::Vector3f(vector.x, vector.y, vector.z); };
        Eigen::MatrixXf slopes = Eigen::MatrixXf::Zero(size, Eigen::Index(pairs_.size()));
        Eigen::VectorXf residuals(pairs_.size());
        float total = 0;
        for (const auto& [i, pair] : std::views::enumerate(pairs_)) {
            auto slope = slopes.col(i);
            put(slope.head<3>(), pair.direction);
            slope[kScale] = glm::dot(pair.direction, pair.position - centre_) / length;
            slope[kOffset] = 1;
            for (const auto& [own, share] : pair.sample->joints) {
                for (uint32_t joint = own; joint != kNone; joint = fitter_->joints_[joint].parent) {
                    const glm::vec3 arm = pair.position - transformPoint(moved[joint], fitter_->joints_[joint].place);
                    put(slope.segment<3>(kTurns + 3 * Eigen::Index(joint)),
                        glm::cross(arm, pair.direction) * share / length);
                }
            }
            const float residual = pair.gap - offset_;
            const float weight =
                (1 - saturated(residual / width)) * (pair.gap < 0 ? 2.0f : 1.0f) * std::max(pair.agreement, 0.1f);
            slope *= std::sqrt(weight);
            residuals[i] = residual / length * std::sqrt(weight);
            total += weight;
        }
        Eigen::MatrixXf system = slopes * slopes.transpose() / total;
        Eigen::VectorXf right = slopes * residuals / total;
        // Each unknown is drawn toward what it would be if nothing had been moved.
        const auto draw = [&](Eigen::Index at, float stray, float stiffness, bool isHeld) {
            system(at, at) += isHeld ? 1e6f : stiffness + (at < kScale || at == kOffset ? 1e-3f : 2e-5f);
            right[at] -= stiffness * stray;
        };
        const float loose = float(std::pow(width / length, 2));
        for (Eigen::Index axis = 0; axis < 3; ++axis) draw(axis, 0, 0, holdsPlace_);
        draw(kScale, std::log(scale_ / unit_), 2 * loose, holdsScale_);
        draw(kOffset, 0, 0, false);
        const auto frameOf = [&](size_t joint) {
            return joint == 0 ? glm::quat(1, 0, 0, 0) : Transform::of(moved[fitter_->joints_[joint].parent]).rotation;
        };
        for (size_t joint = 0; joint < turns_.size(); ++joint) {
            const Joint& shape = fitter_->joints_[joint];
            const Eigen::Index at = kTurns + 3 * Eigen::Index(joint);
            const glm::vec3 stray =
                frameOf(joint) * vectorOf(joint == 0 ? turns_[0] * glm::conjugate(facing_) : turns_[joint]);
            for (int axis = 0; axis < 3; ++axis)
                draw(at + axis, stray[axis], 0.01f * shape.stiffness * loose, isHeld_[joint]);
            // A round limb says nothing about its twist.
            const glm::vec3 along = frameOf(joint) * unitOr(turns_[joint] * shape.axis + shape.axis, {});
            const Eigen::Vector3f twist(along.x, along.y, along.z);
            system.block<3, 3>(at, at) += 1e-3f * twist * twist.transpose();
            right.segment<3>(at) -= 1e-3f * glm::dot(stray, along) * twist;
        }
        const Eigen::VectorXf change = system.ldlt().solve(right);
        if (!change.allFinite()) return;
        const auto vectorAt = [&](Eigen::Index at) { return glm::vec3(change[at], change[at + 1], change[at + 2]); };
        if (!holdsScale_) scale_ *= std::exp(std::clamp(change[kScale], -0.05f, 0.05f));
        centre_ = holdsPlace_ ? fitter_->joints_.front().place * scale_ : centre_ + vectorAt(0) * length;
        offset_ = std::clamp(offset_ + change[kOffset] * length, 0.0f, 2 * near_);
        for (size_t joint = 0; joint < turns_.size(); ++joint) {
            const glm::vec3 turn = glm::conjugate(frameOf(joint)) * vectorAt(kTurns + 3 * Eigen::Index(joint));
            if (!isHeld_[joint])
                turns_[joint] = glm::normalize(
                    rotationFromVector(turn * std::min(1.0f, 0.3f / (glm::length(turn) + 1e-9f))) * turns_[joint]);
        }
    }

    const BodyFitter* fitter_;
    std::span<const SurfaceSample> garment_;
    float unit_;
    float near_;
    float scale_;
    glm::vec3 centre_;
    glm::quat facing_{1, 0, 0, 0};
    std::vector<glm::quat> turns_;  // By joint, in the axes of the bind pose.
    std::vector<bool> isHeld_;
    bool holdsScale_ = false;
    bool holdsPlace_ = false;
    float offset_;
    std::vector<Pair> pairs_;
};

std::vector<SurfaceSample> sampleOutside(const Rig& rig, std::span<const MeshId> meshes, size_t count) {
    const TriangleTree tree = rig.treeOfMeshes(meshes);
    std::vector<SurfaceSample> samples = sampleSurface(rig, meshes, count);
    const float thickest = 0.02f * boundsOf(positionsOf(samples)).diagonal();
    const float nudge = 0.002f * thickest;
    std::erase_if(samples, [&](const SurfaceSample& sample) {
        const Ray back{sample.position - nudge * sample.normal, -sample.normal};
        const SurfacePoint wall = tree.firstHit(back, thickest);
        // Of the two sides of a wall, the inner one has the less room before it.
        const float room = tree.firstHit({sample.position + nudge * sample.normal, sample.normal}, kInfinity).distance;
        return room < tree.firstHit({back.at(wall.found() ? wall.distance + nudge : 0), back.direction}, kInfinity)
                          .distance &&
               (wall.found() || room < thickest);
    });
    return samples;
}

BodyFitter::BodyFitter(const SkinView& skin, std::span<const MeshId> meshes) {
    const std::vector<SurfaceSample> samples = sampleSurface(skin.rig, meshes, kSkinSamples);
    bounds_ = boundsOf(positionsOf(samples));
    const glm::vec3 sides = bounds_.high - bounds_.low;
    height_ = std::max({sides.x, sides.y, sides.z});
    chooseJoints(skin);
    for (const auto& [position, normal, triangle] : samples) {
        Row joints;
        for (const VertexId corner : skin.surface().triangles[triangle]) {
            for (const auto& [bone, share] : skin.sharesAt(corner)) weightOf(joints, jointOf_[bone]) += share;
        }
        normalize(joints);
        if (!joints.empty()) skin_.push_back({position, normal, std::move(joints)});
    }
}

/// The long bones of the limbs. The trunk stays as it is, which keeps the fit from explaining a cut by a posture.
void BodyFitter::chooseJoints(const SkinView& skin) {
    constexpr size_t kMaxJoints = 24;
    const Joints shapes(skin);
    const glm::vec3 middle = bounds_.centre();
    joints_ = {{kNone, middle, glm::vec3(0), 300}};
    for (BoneId bone = 0; bone < skin.skeleton.bones.size(); ++bone) {
        const BoneId parent = skin.skeleton.bones[bone].parent;
        const uint32_t above = jointOf_.emplace_back(parent == kNone ? 0 : jointOf_[parent]);
        const Joints::Shape& shape = shapes[bone];
        const glm::vec3 aside = (shape.joint - middle) * glm::vec3(1, 0, 0.3f);
        const bool isLimb = shape.kind == BoneKind::Limb && parent != kNone && glm::length(aside) > 0.03f * height_ &&
                            glm::length(shape.axis) > (above == 0 ? 0.06f : 0.045f) * height_;
        const bool isTooDeep = above != 0 && joints_[above].parent != 0 && joints_[joints_[above].parent].parent != 0;
        const bool carriesSkin =
            shape.girth > 0 ||
            std::ranges::any_of(std::views::iota(uint32_t(bone), uint32_t(skin.skeleton.bones.size())),
                                [&](BoneId other) {
                                    return isLimb && shapes[other].girth > 0 && skin.skeleton.isAncestor(bone, other);
                                });
        if (!isLimb || !carriesSkin || isTooDeep || joints_.size() == kMaxJoints) continue;
        const bool isArm = above == 0 && shape.joint.y > middle.y + 0.1f * height_;
        jointOf_.back() = uint32_t(joints_.size());
        joints_.push_back({above, shape.joint, glm::normalize(shape.axis), isArm ? 1.0f : 4.0f, isArm});
    }
}

std::vector<BodyFitter::Trial> BodyFitter::startsFor(std::span<const SurfaceSample> garment, Search search) const {
    const Box box = boundsOf(positionsOf(garment));
    const float ratio = box.diagonal() / bounds_.diagonal();
    const auto isPlausible = [&](float unit) { return ratio / unit > 0.06f && ratio / unit < 1.4f; };
    std::vector<float> units{1};
    if (search == Search::Anywhere && !isPlausible(1)) {
        units = {100, 39.37f, 1000, 10, 0.01f, 0.0254f, 0.001f, 0.1f};
        std::erase_if(units, std::not_fn(isPlausible));
    }
    // A whole figure, of any size.
    if (search == Search::Anywhere)
        units.push_back((box.high.y - box.low.y) / std::max(bounds_.high.y - bounds_.low.y, 0.3f * height_));
    std::vector<Trial> starts;
    const auto withArms = [&](Trial trial) {
        for (const float degrees : {0.0f, 35.0f, 65.0f, -40.0f}) {
            trial.lowerArms(degrees);
            starts.push_back(trial);
        }
    };
    for (const auto& [index, unit] : std::views::enumerate(units)) {
        Trial trial(*this, garment, unit, units.front());
        const bool isWhole = search == Search::Anywhere && index + 1 == std::ssize(units);
        trial.handicap = isWhole ? 0.05f : 0;
        if (!isWhole) withArms(trial);
        for (int facing = 0; facing < 4 && search == Search::Anywhere; ++facing) {
            const glm::quat turn = rotationFromDegrees({0, 90.0f * float(facing), 0});
            trial.handicap = (isWhole ? 0.06f : 0.01f) + (facing == 0 ? 0 : 0.08f);
            // At the height that it has, and then from the shins to the head.
            for (const float level : {0.0f, -0.3f, -0.1f, 0.1f, 0.25f, 0.4f}) {
                glm::vec3 centre = box.centre();
                if (!isWhole) centre.y = level == 0 ? bounds_.centre().y * unit : centre.y - level * height_ * unit;
                trial.standAt(centre, turn);
                withArms(trial);
                if (isWhole) break;
            }
        }
    }
    return starts;
}

BodyFit BodyFitter::fit(std::span<const SurfaceSample> garment, Search search, Progress& progress) const {
    if (skin_.empty() || garment.size() < 4 * kCoarse || !(height_ > 0)) return {};
    std::vector<Trial> trials = startsFor(garment, search);
    const auto keepBest = [&](size_t count, int rounds, size_t stride, float widest) {
        std::atomic<size_t> done = 0;
        parallelFor(trials.size(), 1, [&](size_t i) {
            progress.reach(0.2f * float(done++) / float(trials.size()));
            trials[i].improve(rounds, stride, widest);
        });
        std::ranges::stable_sort(trials, {}, &Trial::cost);
        trials.erase(trials.begin() + std::min(std::ssize(trials), ptrdiff_t(count)), trials.end());
    };
    keepBest(search == Search::Anywhere ? 6 : 1, 14, kCoarse, 8);
    keepBest(1, search == Search::Anywhere ? 16 : 6, 1, 2);
    Trial& best = trials.front();
    Trial standing(*this, garment, 1, 1);
    standing.match(standing.motions(), 1);
    standing.settleOffset();
    if (best.misfit() < kBetter * standing.misfit()) best.simplify();
    BodyFit found = best.result();
    const bool isGood = best.cost() < 0.88f && best.strayPart() < 0.46f && best.isWrapped(0);
    // Sleeves are a small part of a coat, so they gain less.
    const bool isBetter = best.misfit() < (found.limbDegrees > 15 ? kBetter : kClearlyBetter) * standing.misfit();
    if (isGood && isBetter) return found;
    // A flared skirt is far from the legs, but all around them.
    if (standing.strayPart() < 0.75f || standing.strayPart(25) < 0.4f) return {};
    if (search == Search::Nearby) return fit(garment, Search::Anywhere, progress);
    return {.isDoubtful = best.strayPart() < 0.5f && best.isWrapped(0)};
}

float BodyFitter::misfitOf(const BodyFit& fit, std::span<const SurfaceSample> garment) const {
    if (skin_.empty() || garment.empty()) return kInfinity;
    std::vector motions(joints_.size(), glm::mat4(1));
    for (BoneId bone = 0; bone < fit.motions.size(); ++bone) motions[jointOf_[bone]] = fit.motions[bone];
    Trial trial(*this, garment, fit.scale, fit.scale);
    trial.match(motions, 1);
    trial.settleOffset();
    return trial.misfit();
}

}  // namespace sinew
