#include "core/solve/fit/pose_fit.h"

#include <Eigen/Cholesky>
#include <bit>

namespace sinew {
namespace {

/// Of a vertex with more free bones than this, the weakest keep their shares.
constexpr int kMaxSolved = 16;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, kMaxSolved, kMaxSolved>;
using Vector = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, kMaxSolved, 1>;
/// Bit i stands for the i-th solved bone.
using Subset = uint32_t;

bool has(Subset subset, Eigen::Index i) { return (subset >> i & 1) != 0; }

/// Minimizes ½xᵀHx − gᵀx with x summing to `total` and zero outside `subset`. Also gives the sum's multiplier.
std::pair<Vector, double> solveOnPlane(Matrix hessian, Vector pull, double total, Subset subset) {
    Vector ones = Vector::Ones(pull.size());
    for (Eigen::Index i = 0; i < pull.size(); ++i) {
        if (has(subset, i)) continue;
        hessian.row(i).setZero();
        hessian.col(i).setZero();
        hessian(i, i) = 1;
        pull[i] = ones[i] = 0;
    }
    const Eigen::LLT<Matrix> factors(hessian);
    const Vector free = factors.solve(pull);
    const Vector even = factors.solve(ones);
    const double multiplier = (total - free.sum()) / even.sum();
    return {free + multiplier * even, multiplier};
}

/// The same with no element below zero, by an active set.
Vector solveOnSimplex(const Matrix& hessian, const Vector& pull, double total, Subset allowed) {
    Subset active = allowed;
    for (int step = 0;; ++step) {
        auto [x, multiplier] = solveOnPlane(hessian, pull, total, active);
        Eigen::Index lowest = 0;
        if (x.minCoeff(&lowest) < 0 && std::popcount(active) > 1) {
            active &= ~(1U << lowest);
            continue;
        }
        const Vector slope = hessian * x - pull - Vector::Constant(x.size(), multiplier);
        double steepest = 0;
        for (Eigen::Index i = 0; i < x.size(); ++i) {
            if (!has(allowed & ~active, i) || !(slope[i] < steepest)) continue;
            steepest = slope[i];
            lowest = i;
        }
        if (!(steepest < -1e-9 * hessian.trace()) || step > 2 * kMaxSolved) return x;
        active |= 1U << lowest;
    }
}

}  // namespace

/// The squared distance to the target, as a function of the free bones' shares.
class PoseFit::Problem {
public:
    /// `offsetOf(pose)` leads from where `shares` put the point to its target.
    template <typename Offset>
    Problem(const PoseFit& fit, VertexId point, RowView shares, size_t poses, Offset offsetOf)
        : shares_(shares.begin(), shares.end()) {
        for (const Influence& share : shares) {
            if (fit.rule_.isFree(point, share.bone)) solved_.push_back(share);
        }
        keepStrongest(solved_, kMaxSolved);
        const auto count = Eigen::Index(solved_.size());
        now_.resize(count);
        for (Eigen::Index i = 0; i < count; ++i) now_[i] = solved_[size_t(i)].weight;
        hessian_.setZero(count, count);
        pull_.setZero(count);
        Eigen::Matrix<double, 3, Eigen::Dynamic, 0, 3, kMaxSolved> arms(3, count);
        const double size = fit.skin_.rig.bindBounds.diagonal();
        double spread = 0;
        for (size_t pose = 0; pose < poses && count > 1; ++pose) {
            for (Eigen::Index i = 0; i < count; ++i) {
                const glm::vec3 at = fit.carriedBy(point, solved_[size_t(i)].bone, pose);
                arms.col(i) << at.x, at.y, at.z;
            }
            // Measured from their own blend, they leave out whatever moves all the bones alike.
            const Eigen::Vector3d blend = arms.lazyProduct(now_) / now_.sum();
            arms.colwise() -= blend;
            const glm::vec3 offset = offsetOf(pose);
            // Or one violent pose would outvote all the others.
            const double weight = 1 / (arms.norm() + 1e-3 * size);
            hessian_ += weight * arms.transpose().lazyProduct(arms);
            pull_ += weight * arms.transpose().lazyProduct(Eigen::Vector3d(offset.x, offset.y, offset.z));
            spread += arms.squaredNorm();
        }
        // Bones that move as one, to within rounding, cannot move the point at all.
        movable_ = count > 1 && spread > 1e-11 * size * size * double(poses);
    }

    bool movable() const { return movable_; }
    size_t solvedCount() const { return solved_.size(); }
    Subset everyBone() const { return (1U << solved_.size()) - 1; }

    /// Where the poses leave a choice, stays near `preferred`; `firmness` is how much that counts.
    Vector solve(Subset subset, RowView preferred, double firmness) const {
        Vector nearby = now_;
        for (Eigen::Index i = 0; i < nearby.size(); ++i)
            nearby[i] = has(subset, i) ? weightIn(preferred, solved_[size_t(i)].bone) : 0;
        const double sum = std::accumulate(nearby.begin(), nearby.end(), 0.0);
        nearby = sum > 0 ? Vector(nearby * (now_.sum() / sum)) : now_;
        const double damping = movable_ ? firmness * hessian_.trace() / double(now_.size()) : 1;
        return solveOnSimplex(hessian_ + damping * Matrix::Identity(now_.size(), now_.size()), pull_ + damping * nearby,
                              now_.sum(), subset);
    }

    /// Up to a constant. Where no pose tells the bones apart, it is the weight that had to move.
    double cost(const Vector& x) const {
        return movable_ ? x.dot(hessian_ * x) - 2 * pull_.dot(x) : (x - now_).squaredNorm();
    }

    Row rowOf(const Vector& x) const {
        Row row = shares_;
        if (!x.allFinite()) return row;
        for (Eigen::Index i = 0; i < x.size(); ++i)
            weightOf(row, solved_[size_t(i)].bone) = x[i] > 1e-6 ? float(x[i]) : 0;
        dropZeros(row);
        return row;
    }

private:
    Row shares_;
    Row solved_;
    Vector now_;
    Matrix hessian_;
    Vector pull_;
    bool movable_ = false;
};

glm::vec3 PoseFit::carriedBy(VertexId point, BoneId bone, size_t pose) const {
    const EvaluatedPose& evaluated = *poses_[pose].evaluated;
    return evaluated.matrices()[evaluated.firstJoint(skin_.surface().meshOf(point)) + bone] *
           evaluated.restPositions()[point];
}

namespace {

glm::vec3 offsetBetween(const EvaluatedPose& evaluated, MeshId mesh, VertexId point, RowView from, RowView to) {
    const JointMatrix* matrices = evaluated.matrices().data() + evaluated.firstJoint(mesh);
    const glm::vec3 rest = evaluated.restPositions()[point];
    // From one of the bones, so that rounding in the sums is not multiplied by the distance to the origin.
    const glm::vec3 origin = from.empty() ? glm::vec3(0) : matrices[from.front().bone] * rest;
    glm::vec3 offset(0);
    forEachOfEither(from, to, [&](BoneId bone, float before, float after) {
        offset += (matrices[bone] * rest - origin) * (after - before);
    });
    return offset;
}

}  // namespace

PoseFit::Gap PoseFit::gap(VertexId point, RowView a, RowView b) const {
    const MeshId mesh = skin_.surface().meshOf(point);
    Gap gap;
    for (size_t pose = 0; pose < poses_.size(); ++pose) {
        const float distance = glm::length(offsetBetween(*poses_[pose].evaluated, mesh, point, a, b));
        gap.mean += distance / float(poses_.size());
        if (!(distance > gap.worst)) continue;
        gap.worst = distance;
        gap.worstPose = pose;
    }
    return gap;
}

Row PoseFit::follow(VertexId point, RowView shares, RowView target) const {
    const MeshId mesh = skin_.surface().meshOf(point);
    const Problem problem(*this, point, shares, poses_.size(), [&](size_t pose) {
        return offsetBetween(*poses_[pose].evaluated, mesh, point, shares, target);
    });
    return problem.movable() ? problem.rowOf(problem.solve(problem.everyBone(), target, 0.3))
                             : Row(shares.begin(), shares.end());
}

Row PoseFit::shift(VertexId point, RowView shares, glm::vec3 offset) const {
    const Problem problem(*this, point, shares, 1, [&](size_t) { return offset; });
    return problem.movable() ? problem.rowOf(problem.solve(problem.everyBone(), shares, 0.01))
                             : Row(shares.begin(), shares.end());
}

Row PoseFit::reduce(VertexId point, RowView shares, size_t most) const {
    Row kept(shares.begin(), shares.end());
    const auto locked =
        size_t(std::ranges::count_if(shares, [&](const Influence& share) { return !rule_.isFree(point, share.bone); }));
    const size_t room = std::max(most, locked + 1) - locked;
    if (shares.size() - locked <= room) return kept;
    const Problem problem(*this, point, shares, poses_.size(), [](size_t) { return glm::vec3(0); });

    // One bone at a time, the one whose loss the others make up best.
    constexpr double kFirmness = 0.01;
    Subset subset = problem.everyBone();
    Vector best = problem.solve(subset, shares, kFirmness);
    while (size_t(std::popcount(subset)) > room) {
        double least = kInfinity;
        Subset next = subset & (subset - 1);
        for (size_t i = 0; i < problem.solvedCount(); ++i) {
            if (!has(subset, Eigen::Index(i))) continue;
            const Vector without = problem.solve(subset & ~(1U << i), shares, kFirmness);
            if (const double cost = problem.cost(without); cost < least) {
                least = cost;
                best = without;
                next = subset & ~(1U << i);
            }
        }
        subset = next;
    }
    return problem.rowOf(best);
}

}  // namespace sinew
