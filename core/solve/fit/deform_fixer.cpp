#include "core/solve/fit/deform_fixer.h"

#include "core/base/parallel.h"
#include "core/base/phrase.h"
#include "core/base/text.h"

namespace sinew {
namespace {

/// `fraction` of the way from one row to another, cut short where a share would change by more than
/// `sensitivity` or go below zero.
Row partWay(RowView from, RowView to, float fraction, float sensitivity) {
    forEachOfEither(from, to, [&](BoneId, float start, float end) {
        const float change = (end - start) * fraction;
        const float most = std::min(sensitivity, change < 0 ? start : kInfinity);
        if (std::abs(change) > most) fraction *= most / std::abs(change);
    });
    Row row;
    forEachOfEither(from, to, [&](BoneId bone, float start, float end) {
        if (const float share = start + (end - start) * fraction; share > 1e-7f || start == end)
            row.push_back({bone, share});
    });
    return row;
}

}  // namespace

std::vector<std::string> FixResult::explanations() const {
    std::vector<std::string> sentences = stats.explanations();
    const auto explain = [&](size_t count, const std::string& why) {
        if (count > 0) sentences.push_back(phrase("No weight can help %1: %2", countedVertices(count), why));
    };
    explain(loneBone, phrase("there is a lone bone. Paint or smooth a second one in."));
    explain(locked, phrase("the other bones there are locked. Unlock one."));
    explain(unposed, phrase("the bones there move as one, as in the bind pose. Bend the joint first."));
    if (onBorder > 0) sentences.push_back(phrase("Skipped %1 on an open border.", countedVertices(onBorder)));
    return sentences;
}

DeformFixer::DeformFixer(EditTarget& target, std::vector<TestPose> poses)
    : target_(target),
      skin_(target.skin()),
      rule_(target.rule()),
      fit_(skin_, rule_, std::move(poses)),
      finder_(skin_),
      chosen_(skin_.weights.size()) {}

bool DeformFixer::isPosed(VertexId point, RowView shares) const {
    const float noticeable = 1e-5f * skin_.rig.bindBounds.diagonal();
    for (size_t pose = 0; pose < fit_.poses().size(); ++pose) {
        const glm::vec3 first = fit_.carriedBy(point, shares.front().bone, pose);
        for (const Influence& share : shares.subspan(1)) {
            if (glm::distance(fit_.carriedBy(point, share.bone, pose), first) > noticeable) return true;
        }
    }
    return false;
}

/// `solve(index, shares)` is asked only about points that their weights can move.
template <typename Solve>
FixResult DeformFixer::apply(std::span<const WeightedPoint> points, Solve solve, bool fromOriginal) {
    struct Outcome {
        size_t FixResult::* obstacle = nullptr;
        float before = 0;
        float after = 0;
    };
    std::vector<Outcome> outcomes(points.size());
    FixResult result;
    result.stats =
        target_.rewrite(points,
                        [&](const WeightedPoint& reached, Row& row) {
                            const auto index = size_t(&reached - points.data());
                            const Row shares = skin_.rules.sharesOf(row);
                            Outcome& outcome = outcomes[index];
                            if (shares.size() < 2) {
                                outcome.obstacle = &FixResult::loneBone;
                            } else if (std::ranges::count_if(shares, [&](const Influence& share) {
                                           return rule_.isFree(reached.point, share.bone);
                                       }) < 2) {
                                outcome.obstacle = &FixResult::locked;
                            } else if (!isPosed(reached.point, shares)) {
                                outcome.obstacle = &FixResult::unposed;
                            }
                            if (outcome.obstacle != nullptr) return BlockReason::None;
                            Solved solved = solve(index, shares);
                            outcome = {solved.onBorder ? &FixResult::onBorder : nullptr, solved.before, solved.after};
                            if (solved.onBorder || largestDifference(solved.shares, shares) < 1e-5f)
                                return BlockReason::None;
                            const float storedSum = skin_.rules.deformingSum(row);
                            for (Influence& share : solved.shares) share.weight *= storedSum;
                            return rule_.replace(reached.point, row, solved.shares, reached.amount);
                        },
                        {.fromOriginal = fromOriginal, .grain = 32, .onlyIfChanged = true});

    size_t measured = 0;
    double before = 0;
    double after = 0;
    for (size_t i = 0; i < points.size(); ++i) {
        const Outcome& outcome = outcomes[i];
        skin_.topology.forEachCopy(
            points[i].point, [&](VertexId) { ++(outcome.obstacle != nullptr ? result.*outcome.obstacle : measured); });
        if (outcome.obstacle != nullptr) continue;
        skin_.topology.forEachCopy(points[i].point, [&](VertexId) {
            before += outcome.before;
            after += glm::mix(outcome.before, outcome.after, points[i].amount);
        });
    }
    result.errorBefore = float(before / double(std::max<size_t>(measured, 1)));
    result.errorAfter = float(after / double(std::max<size_t>(measured, 1)));
    return result;
}

/// Gives two chosen twins one target, nearer to that of the one with less to change. `field` holds the targets.
void DeformFixer::reconcileTwins(std::span<Spike> targets, std::span<const VertexId> twins,
                                 const Weights& field) const {
    const auto faultOf = [&](VertexId point) {
        const float off = distanceBetween(skin_.sharesAt(point), skin_.rules.sharesOf(field[point]));
        return off * off + 1e-12f;
    };
    for (size_t i = 0; i < targets.size(); ++i) {
        if (twins[i] == kNone) continue;
        const float own = faultOf(targets[i].at.point);
        targets[i].predicted = partWay(targets[i].predicted, finder_.twins().mirrored(field[twins[i]]),
                                       own / (own + faultOf(twins[i])), 1);
    }
}

std::vector<Spike> DeformFixer::targetsOf(std::span<const WeightedPoint> points) {
    // A point among unchosen ones is predicted from those alone.
    std::vector<Spike> targets(points.size());
    std::vector<VertexId> chosenTwins(points.size(), kNone);
    for (const WeightedPoint& reached : points) chosen_[reached.point] = 1;
    parallelFor(points.size(), 16, [&](size_t i) {
        targets[i].at = points[i];
        if (skin_.rules.deformingCount(skin_.weights[points[i].point]) < 2) return;
        const bool walledIn = std::ranges::all_of(skin_.topology.neighbours[points[i].point],
                                                  [&](VertexId nearby) { return chosen_[nearby] != 0; });
        if (walledIn) return;
        const VertexId point = points[i].point;
        std::optional<Prediction> predicted = predictShares(skin_, skin_.weights, point, chosen_);
        if (!predicted) return;
        // The rigger has said that this side is the faulty one, unless both are chosen.
        const auto twin = finder_.twins().of(point);
        if (twin && chosen_[twin->point] != 0) {
            if (twin->isExact()) chosenTwins[i] = twin->point;
        } else if (twin) {
            twin->isExact() ? consultTwin(skin_, *twin, point, 3, *predicted) : blendWithTwin(*twin, *predicted);
        }
        // Where the guess is hardly surer than the point is off, the point's own shares are evidence too.
        const Row own = skin_.sharesAt(point);
        const float off = distanceBetween(own, predicted->shares);
        targets[i].predicted =
            partWay(own, predicted->shares, off * off / (off * off + predicted->sigma * predicted->sigma + 1e-12f), 1);
    });
    Weights field = skin_.weights;
    std::vector<WeightedPoint> crowded;
    for (const Spike& target : targets) {
        chosen_[target.at.point] = 0;
        pencilIn(field, target.at.point, target.predicted);
        if (target.predicted.empty() && skin_.rules.deformingCount(field[target.at.point]) >= 2)
            crowded.push_back(target.at);
    }
    reconcileTwins(targets, chosenTwins, field);
    if (crowded.empty()) return targets;

    // Within a chosen area, the spikes go first so that they are not smeared about. A few damped passes
    // then take out what ripples remain, and leave the broad shape of the weights as it was painted.
    for (const Spike& spike : finder_.find(crowded)) pencilIn(field, spike.at.point, spike.predicted);
    constexpr int kPasses = 4;
    constexpr float kSmoothEnough = 0.003f;
    std::vector<Row> next(crowded.size());
    for (int pass = 0; pass < kPasses; ++pass) {
        parallelFor(crowded.size(), 16, [&](size_t i) {
            const VertexId point = crowded[i].point;
            const auto predicted = roughnessAt(skin_, field, point) < kSmoothEnough
                                       ? std::nullopt
                                       : predictShares(skin_, field, point, {});
            next[i] = predicted ? partWay(skin_.rules.sharesOf(field[point]), predicted->shares, 0.5f, 1) : Row{};
        });
        for (size_t i = 0; i < crowded.size(); ++i) pencilIn(field, crowded[i].point, next[i]);
    }
    for (Spike& target : targets) {
        if (target.predicted.empty()) skin_.rules.sharesOf(field[target.at.point], target.predicted);
    }
    return targets;
}

FixResult DeformFixer::moveToward(std::span<const Spike> targets, const FixOptions& options) {
    std::vector<WeightedPoint> points(targets.size());
    std::ranges::transform(targets, points.begin(), &Spike::at);
    return apply(points, [&](size_t index, const Row& shares) {
        const auto& [at, predicted, zScore] = targets[index];
        if (largestDifference(shares, predicted) < 1e-5f) return Solved{shares};
        const float error = fit_.gap(at.point, shares, predicted).mean;
        // Past the point itself if the distance is the larger, which makes the surface more jagged.
        const float fraction = error > 0 ? (1 - options.distance / error) * options.strength : 0;
        Solved solved{partWay(shares, fit_.follow(at.point, shares, predicted), fraction, options.sensitivity), error};
        solved.after = fit_.gap(at.point, solved.shares, predicted).mean;
        return solved;
    });
}

FixResult DeformFixer::keepShape(std::span<const WeightedPoint> points, const FixOptions& options) {
    return moveToward(targetsOf(points), options);
}

std::vector<Spike> DeformFixer::visibleSpikes(std::span<const WeightedPoint> points, float leastMetres) {
    std::vector<Spike> spikes = finder_.find(points);
    const float noticeable = std::max(leastMetres, 1e-4f * skin_.rig.bindBounds.diagonal());
    // Changing a vertex unasked takes more certainty than warning of it.
    constexpr float kMinZScore = 6.5f;
    std::erase_if(spikes, [&](const Spike& spike) {
        if (spike.zScore < kMinZScore) return true;
        return !(fit_.gap(spike.at.point, skin_.sharesAt(spike.at.point), spike.predicted).mean > noticeable);
    });
    return spikes;
}

FixResult DeformFixer::keepShapeOfSpikes(std::span<const WeightedPoint> points, const FixOptions& options) {
    return moveToward(visibleSpikes(points, options.distance), options);
}

// Most of a vertex's height over its neighbours is the modelled shape, and weights that took that away would be
// ruined. So only the height that its weights add counts, and shares move only toward those around them.
DeformFixer::Solved DeformFixer::flattenOne(const Weights& weights, const Spike& target, RowView shares,
                                            const FixOptions& options) const {
    const VertexId point = target.at.point;
    const auto neighbours = skin_.topology.neighbours[point];
    if (neighbours.empty() || skin_.topology.onOpenBorder(skin_.surface(), point)) return {.onBorder = true};
    const EvaluatedPose& pose = *fit_.poses().front().evaluated;
    const auto place = [&](VertexId vertex, RowView row) {
        return pose.skin(skin_.surface().meshOf(vertex), vertex, row);
    };

    Row mean;
    glm::vec3 toPlane(0);
    for (const VertexId nearby : neighbours) {
        addScaled(mean, skin_.rules.sharesOf(weights[nearby]), 1 / float(neighbours.size()));
        toPlane += (place(nearby, weights[nearby]) - place(nearby, shares)) / float(neighbours.size());
    }
    const glm::vec3 start = place(point, shares);
    const Row level = fit_.follow(point, shares, mean);
    const Row onPlane = partWay(shares, level, closestOnSegment(start + toPlane, start, place(point, level)), 1);
    // On a coarse mesh the weights curve from one vertex to the next, and the plane can hide a bump.
    const Row inLine = fit_.follow(point, shares, target.predicted);
    const Row& flat =
        glm::distance(place(point, inLine), start) > glm::distance(place(point, onPlane), start) ? inLine : onPlane;

    const float height = glm::distance(place(point, flat), start);
    if (!(height > 1e-6f * skin_.rig.bindBounds.diagonal())) return {{shares.begin(), shares.end()}};
    Solved solved{partWay(shares, flat, (1 - options.distance / height) * options.strength, options.sensitivity),
                  std::abs(height - options.distance)};
    solved.after = std::abs(glm::distance(place(point, solved.shares), place(point, flat)) - options.distance);
    return solved;
}

FixResult DeformFixer::flatten(std::span<const WeightedPoint> points, const FixOptions& options) {
    const Weights before = skin_.weights;
    const std::vector<Spike> targets = targetsOf(points);
    return apply(points,
                 [&](size_t index, const Row& shares) { return flattenOne(before, targets[index], shares, options); });
}

FixResult DeformFixer::nudge(std::span<const WeightedPoint> points, glm::vec3 offset) {
    // The falloff scales the drag, and not the result, so the shares at the brush's centre can go all the way.
    std::vector<WeightedPoint> whole(points.begin(), points.end());
    for (WeightedPoint& reached : whole) reached.amount = 1;
    return apply(
        whole,
        [&](size_t index, const Row& shares) {
            return Solved{fit_.shift(points[index].point, shares, offset * points[index].amount)};
        },
        true);
}

}  // namespace sinew
