#include "core/solve/dress/contact_solver.h"

#include <ranges>

#include "core/base/parallel.h"

namespace sinew {
namespace {

constexpr int kRounds = 40;
/// The part of each gap at rest that is to stay open.
constexpr float kGapKept = 0.6f;
constexpr float kMomentum = 0.7f;

/// How firmly a point keeps its weights, and how closely its change follows its neighbours'.
struct Firmness {
    float staying;
    float following;
};
constexpr Firmness kInSight{0.003f, 0.3f};
constexpr Firmness kHidden{0.0003f, 0.05f};

class ContactSolver {
public:
    ContactSolver(const SkinView& skin, const WriteRule& rule, std::span<const CoveredSpot> spots,
                  std::span<const Yielding> yielding, std::span<const TestPose> poses)
        : skin_(skin),
          rule_(rule),
          size_(skin.rig.bindBounds.diagonal()),
          numberOf_(skin.weights.size(), kNone),
          free_(yielding.size()),
          poses_(poses.size()) {
        for (const auto& [point, freedom, isHidden] : yielding) {
            Point& added = points_[number(point)];
            std::tie(added.freedom, added.isHidden) = std::pair(freedom, isHidden);
        }
        for (CoveredSpot spot : spots) {
            for (uint32_t& point :
                 std::array{std::span(spot.inner.points), std::span(spot.cloth.points)} | std::views::join)
                point = number(point);
            spots_.push_back(spot);
        }
        offerBones();
        for (const auto& [posed, given] : std::views::zip(poses_, poses)) {
            for (BoneId bone = 0; bone < skin.skeleton.bones.size(); ++bone)
                posed.motions.emplace_back(given.evaluated->motionOf(bone));
            posed.pushes.resize(points_.size());
        }
    }

    std::vector<Row> solve(Progress& progress) {
        for (int round = 0; round < kRounds; ++round) {
            progress.reach(0.2f + 0.6f * float(round) / float(kRounds));
            parallelFor(poses_.size(), 1, [&](size_t pose) { press(poses_[pose], round % 8 == 0); });
            const std::vector<Row> before(std::from_range, points_ | std::views::transform(&Point::shares));
            parallelFor(free_, 128, [&](size_t i) { yield(i, before); });
        }
        std::vector<Row> rows(std::from_range,
                              points_ | std::views::take(free_) | std::views::transform(&Point::shares));
        for (Row& row : rows) std::erase_if(row, [](const Influence& share) { return share.weight < 1e-4f; });
        return rows;
    }

private:
    struct Point {
        VertexId id;
        Row given;
        Row shares;  // May have zeros, for the bones that it may gain.
        std::vector<float> speeds;
        float freedom = 0;
        bool isHidden = false;
    };
    struct Push {
        glm::vec3 force{0};
        float stiffness = 0;
    };
    struct Posed {
        std::vector<glm::mat4x3> motions;
        std::vector<Push> pushes;
        std::vector<std::pair<uint32_t, glm::vec3>> close;  // The spots whose gap is nearly shut, and their normals.
        std::vector<uint32_t> moving;                       // Their points.
    };

    uint32_t number(VertexId point) {
        if (numberOf_[point] == kNone) {
            numberOf_[point] = uint32_t(points_.size());
            points_.push_back({point, skin_.sharesAt(point), skin_.sharesAt(point)});
        }
        return numberOf_[point];
    }

    /// Where a point has room for more bones, it may gain the strongest of the other layer's.
    void offerBones() {
        std::vector<Row> offered(points_.size());
        for (const CoveredSpot& spot : spots_) {
            for (const uint32_t i : spot.inner.points) addScaled(offered[i], points_[spot.cloth.nearest()].given, 1);
            for (const uint32_t i : spot.cloth.points) addScaled(offered[i], points_[spot.inner.nearest()].given, 1);
        }
        for (size_t i = 0; i < free_; ++i) {
            Row& shares = points_[i].shares;
            std::erase_if(offered[i], [&](const Influence& at) {
                return weightIn(shares, at.bone) > 0 || !rule_.isFree(points_[i].id, at.bone);
            });
            keepStrongest(offered[i],
                          skin_.rules.influenceLimit - std::min<size_t>(shares.size(), skin_.rules.influenceLimit));
            for (const Influence& at : offered[i]) weightOf(shares, at.bone);
            points_[i].speeds.resize(shares.size());
        }
    }

    static glm::vec3 moved(const Posed& posed, RowView shares, glm::vec4 vector) {
        glm::vec3 sum(0);
        for (const auto& [bone, share] : shares) sum += share * (posed.motions[bone] * vector);
        return sum;
    }

    /// With `anew`, it looks at every spot, and else at those that were close then.
    void press(Posed& posed, bool anew) const {
        if (anew) posed.moving.assign_range(std::views::iota(0U, uint32_t(points_.size())));
        thread_local std::vector<glm::vec3> at;
        at.resize(points_.size());
        for (const uint32_t i : posed.moving) {
            at[i] = moved(posed, points_[i].shares, {skin_.rig.bindPositions[points_[i].id], 1});
            posed.pushes[i] = {};
        }
        if (anew) findClose(posed, at);
        const float deepest = 0.002f * size_;
        for (const auto& [index, normal] : posed.close) {
            const CoveredSpot& spot = spots_[index];
            const float lacking = kGapKept * spot.gap - glm::dot(spot.cloth.blend(at) - spot.inner.blend(at), normal);
            if (lacking <= 0) continue;
            // What is deep in a fold is out of sight, and past helping.
            const float weight = spot.area / (1 + lacking * lacking / (deepest * deepest));
            for (int k = 0; k < 3; ++k) {
                for (const auto& [side, sign] : {std::pair(&spot.inner, -1.0f), std::pair(&spot.cloth, 1.0f)}) {
                    Push& push = posed.pushes[side->points[size_t(k)]];
                    push.force += sign * weight * side->barycentric[k] * lacking * normal;
                    push.stiffness += weight * side->barycentric[k];
                }
            }
        }
    }

    void findClose(Posed& posed, std::span<const glm::vec3> at) const {
        posed.close.clear();
        std::vector<bool> isMoving(points_.size());
        for (const auto& [index, spot] : std::views::enumerate(spots_)) {
            const auto [a, b, c] = spot.cloth.points;
            const float sign = skin_.rig.reflected[skin_.surface().meshOf(points_[a].id)] ? -1 : 1;
            const glm::vec3 normal = unitOr(glm::cross(at[b] - at[a], at[c] - at[a]) * sign, {});
            if (glm::dot(spot.cloth.blend(at) - spot.inner.blend(at), normal) > 1.2f * kGapKept * spot.gap) continue;
            posed.close.emplace_back(index, normal);
            for (size_t k = 0; k < 3; ++k) isMoving[spot.inner.points[k]] = isMoving[spot.cloth.points[k]] = true;
        }
        std::erase_if(posed.moving, [&](uint32_t i) { return !isMoving[i]; });
    }

    void yield(size_t i, std::span<const Row> before) {
        Point& point = points_[i];
        const size_t count = point.shares.size();
        if (count < 2) return;
        const Firmness firmness = point.isHidden ? kHidden : kInSight;
        const float staying = firmness.staying * areaAt(skin_, point.id) / (point.freedom * point.freedom);
        const glm::vec4 rest(skin_.rig.bindPositions[point.id], 1);
        thread_local std::vector<glm::vec3> ways;
        thread_local std::vector<float> slopes;
        ways.resize(count);
        slopes.assign(count, 0);
        float curvature = 1e-30f;
        for (const auto& [index, posed] : std::views::enumerate(poses_)) {
            const Push& push = posed.pushes[i];
            // A few poses are enough to say how far the point has strayed.
            constexpr int kEvery = 6;
            const float stay = index % kEvery == 0 ? kEvery * staying : 0;
            if (push.stiffness == 0 && stay == 0) continue;
            glm::vec3 now(0);
            for (size_t k = 0; k < count; ++k)
                now += point.shares[k].weight * (ways[k] = posed.motions[point.shares[k].bone] * rest);
            const glm::vec3 force =
                push.force - (stay > 0 ? stay * (now - moved(posed, point.given, rest)) : glm::vec3(0));
            const glm::vec3 normal = unitOr(push.force, {});
            for (size_t k = 0; k < count; ++k) {
                const glm::vec3 way = ways[k] - now;
                slopes[k] += glm::dot(force, way);
                curvature += push.stiffness * glm::dot(normal, way) * glm::dot(normal, way) + stay * glm::dot(way, way);
            }
        }
        float locked = 0;
        float sum = 0;
        for (auto [share, speed, slope] : std::views::zip(point.shares, point.speeds, slopes)) {
            if (!rule_.isFree(point.id, share.bone)) {
                locked += share.weight;
                continue;
            }
            const float own = share.weight - weightIn(point.given, share.bone);
            speed = kMomentum * speed + std::clamp(0.5f * slope / curvature, -0.05f, 0.05f);
            share.weight = std::max(
                0.0f, share.weight + speed + firmness.following * (changeAround(point.id, share.bone, before) - own));
            if (share.weight == 0) speed = 0;
            sum += share.weight;
        }
        for (Influence& share : point.shares)
            share.weight *= rule_.isFree(point.id, share.bone) ? (1 - locked) / sum : 1;
        if (!(sum > 0)) point.shares = before[i];
    }

    /// The mean of how much the neighbours' shares of a bone have changed. Following that keeps spikes from growing.
    float changeAround(VertexId point, BoneId bone, std::span<const Row> shares) const {
        float sum = 0;
        for (const VertexId other : skin_.topology.neighbours[point]) {
            if (const uint32_t i = numberOf_[other]; i != kNone)
                sum += weightIn(shares[i], bone) - weightIn(points_[i].given, bone);
        }
        return sum / float(std::max<size_t>(1, skin_.topology.neighbours[point].size()));
    }

    SkinView skin_;
    const WriteRule& rule_;
    float size_;
    std::vector<uint32_t> numberOf_;
    size_t free_;  // These come first among the points.
    std::vector<Point> points_;
    std::vector<CoveredSpot> spots_;  // With our own numbers for points.
    std::vector<Posed> poses_;
};

}  // namespace

std::vector<Row> keepUnderCloth(const SkinView& skin, const WriteRule& rule, std::span<const CoveredSpot> spots,
                                std::span<const Yielding> yielding, std::span<const TestPose> poses,
                                Progress& progress) {
    return ContactSolver(skin, rule, spots, yielding, poses).solve(progress);
}

}  // namespace sinew
