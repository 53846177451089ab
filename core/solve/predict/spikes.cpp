#include "core/solve/predict/spikes.h"

#include "core/base/parallel.h"

namespace sinew {
namespace {

/// Smaller differences in a share are not looked into.
constexpr float kLeastRoughness = 0.006f;
constexpr float kMinZScore = 5;
/// Keeps perfectly regular surroundings from making a spike of a rounding error.
constexpr float kMinSigma = 0.003f;
constexpr int kSuspectingRounds = 3;

}  // namespace

void SpikeFinder::suspectRoughest(const Weights& field, std::span<const WeightedPoint> candidates,
                                  std::vector<Spike>& suspects) {
    parallelFor(candidates.size(), 512, [&](size_t i) {
        const VertexId point = candidates[i].point;
        roughness_[point] = suspected_[point] != 0 ? 0 : roughnessAt(skin_, field, point);
    });
    for (const WeightedPoint& candidate : candidates) {
        const VertexId point = candidate.point;
        const auto rougher = [&](VertexId other) {
            return std::pair(roughness_[other], other) > std::pair(roughness_[point], point);
        };
        if (roughness_[point] < kLeastRoughness || std::ranges::any_of(skin_.topology.neighbours[point], rougher))
            continue;
        suspected_[point] = 1;
        suspects.push_back({candidate, {}});
    }
    for (const WeightedPoint& candidate : candidates) roughness_[candidate.point] = 0;
}

void SpikeFinder::judge(std::vector<Spike>& suspects, const Weights& fallback) const {
    parallelFor(suspects.size(), 16, [&](size_t i) {
        Spike& suspect = suspects[i];
        std::optional<Prediction> predicted = predictShares(skin_, skin_.weights, suspect.at.point, suspected_);
        if (!predicted) predicted = predictShares(skin_, fallback, suspect.at.point, {});
        suspect.zScore = 0;
        if (!predicted) return;
        if (const auto twin = twins_.of(suspect.at.point); twin && twin->isExact())
            consultTwin(skin_, *twin, suspect.at.point, twinLeeway_, *predicted);
        suspect.zScore =
            distanceBetween(skin_.sharesAt(suspect.at.point), predicted->shares) / (predicted->sigma + kMinSigma);
        suspect.predicted = std::move(predicted->shares);
    });
}

std::vector<Spike> SpikeFinder::find(std::span<const WeightedPoint> among,
                                     const std::function<bool(const Spike&)>& matters) {
    std::vector<uint8_t> isRough(among.size());
    parallelFor(among.size(), 512, [&](size_t i) {
        const bool enclosed = skin_.topology.neighbours[among[i].point].size() >= 3;
        isRough[i] = enclosed && roughnessAt(skin_, skin_.weights, among[i].point) >= kLeastRoughness ? 1 : 0;
    });
    std::vector<WeightedPoint> candidates;
    for (size_t i = 0; i < among.size(); ++i) {
        if (isRough[i] != 0) candidates.push_back(among[i]);
    }

    // Spikes that lie close together hide each other. So the roughest points are first all set aside,
    // guilty or not, and each is then judged by the points that remain.
    Weights field = skin_.weights;
    std::vector<Spike> suspects;
    for (int round = 0; round < kSuspectingRounds; ++round) {
        std::vector<Spike> fresh;
        suspectRoughest(field, candidates, fresh);
        judge(fresh, field);
        for (const Spike& suspect : fresh) pencilIn(field, suspect.at.point, suspect.predicted);
        suspects.append_range(fresh);
    }
    const auto acquit = [&](float below) {
        field = skin_.weights;
        for (const Spike& suspect : suspects) suspected_[suspect.at.point] = suspect.zScore >= below ? 1 : 0;
        std::erase_if(suspects, [&](const Spike& suspect) { return !(suspect.zScore >= below); });
        for (const Spike& suspect : suspects) pencilIn(field, suspect.at.point, suspect.predicted);
    };
    judge(suspects, field);
    acquit(0.6f * kMinZScore);

    // With those out of the way, small spikes show against the curve of the weights.
    std::vector<Spike> everyone;
    for (const WeightedPoint& candidate : candidates) {
        const bool stillRough =
            suspected_[candidate.point] != 0 || roughnessAt(skin_, field, candidate.point) >= kLeastRoughness;
        if (stillRough) everyone.push_back({candidate, {}});
    }
    suspects = std::move(everyone);
    judge(suspects, field);
    acquit(0.8f * kMinZScore);
    // Until each verdict stands with the acquitted as witnesses, which is how a fix will see the point.
    for (size_t before = 0; before != suspects.size();) {
        before = suspects.size();
        judge(suspects, field);
        for (Spike& suspect : suspects) {
            if (matters && !matters(suspect)) suspect.zScore = 0;
        }
        acquit(kMinZScore);
    }
    for (const Spike& spike : suspects) suspected_[spike.at.point] = 0;
    return suspects;
}

}  // namespace sinew
