#include "core/solve/predict/prediction.h"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <bit>

namespace sinew {
namespace {

constexpr int kMaxSamples = 24;
constexpr int kMaxBones = 16;
template <int Columns, int MostColumns>
using Table = Eigen::Matrix<double, Eigen::Dynamic, Columns, 0, kMaxSamples, MostColumns>;
using Places = Table<3, 3>;
using Values = Table<Eigen::Dynamic, kMaxBones>;
using BoneVector = Eigen::Matrix<double, 1, Eigen::Dynamic, Eigen::RowMajor, 1, kMaxBones>;

struct Guess {
    BoneVector value;
    double variance;
};

/// Matérn 3/2, reaching about six edges, plus a constant for the unknown level.
double covariance(double distance) {
    const auto scaled = float(distance * (1.732 / 6));
    return 1 + (1 + double(scaled)) * std::exp(-double(scaled));
}

/// `values` have their mean taken out, and the point to predict is at the origin. `otherBones` has a bit for each
/// bone that only one of a sample and the point has, and each of those sets them `edgesPerBone` further apart.
Guess krige(const Places& places, const Values& values, std::span<const uint32_t> otherBones, double edgesPerBone) {
    const auto apart = [&](double squared, uint32_t bones) {
        return std::sqrt(squared + edgesPerBone * edgesPerBone * std::popcount(bones));
    };
    const Eigen::Index count = places.rows();
    Table<Eigen::Dynamic, kMaxSamples> among(count, count);
    Table<1, 1> toPoint(count);
    for (Eigen::Index i = 0; i < count; ++i) {
        toPoint[i] = covariance(apart(places.row(i).squaredNorm(), otherBones[size_t(i)]));
        among(i, i) = 2 + 1e-6;
        for (Eigen::Index j = 0; j < i; ++j)
            among(i, j) = covariance(
                apart((places.row(i) - places.row(j)).squaredNorm(), otherBones[size_t(i)] ^ otherBones[size_t(j)]));
    }
    const Eigen::LLT<Eigen::Ref<decltype(among)>> factors(among);
    Values whitened = values;
    for (Eigen::Index bone = 0; bone < values.cols(); ++bone) factors.matrixL().solveInPlace(whitened.col(bone));
    factors.matrixL().solveInPlace(toPoint);
    return {toPoint.transpose().lazyProduct(whitened),
            whitened.squaredNorm() / double(count) * std::max(2 - toPoint.squaredNorm(), 1e-9)};
}

/// Stretched across the slope of the weights, so that points along a line of equal weight count as nearer.
Places alongContours(const Places& places, const Values& values) {
    const Eigen::Matrix3d spread = places.transpose().lazyProduct(places) + 0.3 * Eigen::Matrix3d::Identity();
    const Eigen::Matrix<double, 3, Eigen::Dynamic, 0, 3, kMaxBones> moments = places.transpose().lazyProduct(values);
    const Eigen::Matrix3d inverse = spread.inverse();
    const Eigen::Matrix3d slopes = inverse * Eigen::Matrix3d(moments.lazyProduct(moments.transpose())) * inverse;
    const Eigen::Matrix3d metric = slopes / (slopes.trace() + 1e-12) + 0.1 * Eigen::Matrix3d::Identity();
    return places.lazyProduct(Eigen::Matrix3d(metric.llt().matrixL()));
}

/// The trusted, weighted points of the two rings, the inner ring first. Empty if too many are not.
std::vector<VertexId> samplesAround(const SkinView& skin, const Weights& weights, VertexId point,
                                    std::span<const uint8_t> distrusted) {
    const Grouped<VertexId>& neighbours = skin.topology.neighbours;
    const auto inner = neighbours[point].first(std::min<size_t>(neighbours[point].size(), kMaxSamples));
    std::vector<VertexId> samples;
    samples.reserve(kMaxSamples);
    samples.assign(inner.begin(), inner.end());
    for (const VertexId nearby : inner) {
        for (const VertexId distant : neighbours[nearby]) {
            if (samples.size() < kMaxSamples && distant != point && !std::ranges::contains(samples, distant))
                samples.push_back(distant);
        }
    }
    const size_t all = samples.size();
    std::erase_if(samples, [&](VertexId sample) {
        return (!distrusted.empty() && distrusted[sample] != 0) || skin.rules.deformingSum(weights[sample]) == 0;
    });
    if (samples.size() < 2 || 5 * samples.size() < 3 * all) samples.clear();
    return samples;
}

}  // namespace

std::optional<Prediction> predictShares(const SkinView& skin, const Weights& weights, VertexId point,
                                        std::span<const uint8_t> distrusted) {
    const std::vector<VertexId> samples = samplesAround(skin, weights, point, distrusted);
    if (samples.empty()) return std::nullopt;
    const std::vector<glm::vec3>& positions = skin.rig.bindPositions;
    float edge = 0;
    for (const VertexId nearby : skin.topology.neighbours[point])
        edge += glm::distance(positions[nearby], positions[point]);
    edge /= float(skin.topology.neighbours[point].size());
    if (!(edge > 0)) return std::nullopt;

    Row bones;
    for (const VertexId sample : samples) addScaled(bones, weights[sample], 1);
    std::erase_if(bones, [&](const Influence& influence) { return !skin.rules.bones[influence.bone].deforms; });
    keepStrongest(bones, kMaxBones);
    Places places(samples.size(), 3);
    Values values(samples.size(), bones.size());
    for (Eigen::Index i = 0; i < places.rows(); ++i) {
        const glm::vec3 offset = (positions[samples[size_t(i)]] - positions[point]) / edge;
        places.row(i) << offset.x, offset.y, offset.z;
        const RowView row = weights[samples[size_t(i)]];
        const float sum = skin.rules.deformingSum(row);
        for (Eigen::Index bone = 0; bone < values.cols(); ++bone)
            values(i, bone) = weightIn(row, bones[size_t(bone)].bone) / sum;
    }
    std::array<uint32_t, kMaxSamples> otherBones{};
    for (Eigen::Index bone = 0; bone < values.cols(); ++bone) {
        const bool own = weightIn(weights[point], bones[size_t(bone)].bone) > 0;
        for (Eigen::Index i = 0; i < values.rows(); ++i)
            otherBones[size_t(i)] |= uint32_t(own != (values(i, bone) > 0)) << bone;
    }
    const BoneVector mean = values.colwise().mean();
    values.rowwise() -= mean;

    const Guess even = krige(places, values, otherBones, 0);
    const Guess contoured = krige(alongContours(places, values), values, otherBones, 1.5);
    const double a = even.variance + 1e-12;
    const double b = contoured.variance + 1e-12;
    const BoneVector blend = mean + (even.value * b * b + contoured.value * a * a) / (a * a + b * b);
    for (size_t bone = 0; bone < bones.size(); ++bone) bones[bone].weight = float(blend[Eigen::Index(bone)]);
    dropZeros(bones);
    if (bones.empty() || !blend.allFinite()) return std::nullopt;
    return Prediction{skin.rules.sharesOf(bones), float(std::sqrt(std::sqrt(a * b)))};
}

void consultTwin(const SkinView& skin, const Twins::Twin& twin, VertexId point, float leeway, Prediction& predicted) {
    constexpr float kSigmaOfATwin = 0.015f;
    const Row own = skin.sharesAt(point);
    // A fault that was mirrored is on both sides, and then the twin has nothing to say.
    if (predicted.sigma < kSigmaOfATwin / 3 || distanceBetween(own, twin.shares) < kSigmaOfATwin) return;
    if (distanceBetween(twin.shares, predicted.shares) >
        distanceBetween(own, predicted.shares) + leeway * predicted.sigma)
        return;
    predicted = {twin.shares, std::min(predicted.sigma, kSigmaOfATwin)};
}

void blendWithTwin(const Twins::Twin& twin, Prediction& predicted) {
    const float trust =
        predicted.sigma * predicted.sigma / (predicted.sigma * predicted.sigma + twin.sigma * twin.sigma);
    for (Influence& share : predicted.shares) share.weight *= 1 - trust;
    addScaled(predicted.shares, twin.shares, trust);
    dropZeros(predicted.shares);
    predicted.sigma *= std::sqrt(1 - trust);
}

float distanceBetween(RowView a, RowView b) {
    float sum = 0;
    forEachOfEither(a, b, [&](BoneId, float inA, float inB) { sum += (inA - inB) * (inA - inB); });
    return std::sqrt(sum);
}

float roughnessAt(const SkinView& skin, const Weights& weights, VertexId point) {
    const RowView own = weights[point];
    const float ownSum = skin.rules.deformingSum(own);
    const auto neighbours = skin.topology.neighbours[point];
    if (ownSum == 0 || neighbours.empty()) return 0;
    thread_local Row difference;
    difference.clear();
    for (const VertexId neighbour : neighbours) {
        const float sum = skin.rules.deformingSum(weights[neighbour]);
        if (sum == 0) continue;
        addScaled(difference, weights[neighbour], 1 / sum);
        addScaled(difference, own, -1 / ownSum);
    }
    float largest = 0;
    for (const auto& [bone, weight] : difference)
        largest = std::max(largest, skin.rules.bones[bone].deforms ? std::abs(weight) : 0);
    return largest / float(neighbours.size());
}

}  // namespace sinew
