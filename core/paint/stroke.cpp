#include "core/paint/stroke.h"

#include "core/paint/smoothing.h"
#include "core/state/summary.h"

namespace sinew {
namespace {

/// A full step onto the neighbours' mean would swap a zigzag instead of flattening it.
constexpr float kLargestSmoothingStep = 0.75f;
constexpr float kSharpeningPerDab = 0.2f;

}  // namespace

Stroke::Stroke(State& state, const PosedSurface* posed, const Brush& brush, std::vector<BoneId> bones)
    : state_(state),
      brush_(brush),
      bones_(std::move(bones)),
      rule_(state.writeRule()),
      start_(state.weights),
      visits_(state.weights.pages.size()) {
    if (posed != nullptr) footprints_.emplace(state, *posed);
    if (brush.symmetry != Symmetry::Off) mirror_ = &state.rig->mirror(int(brush.symmetry) - 1);

    const bool deforming = bones_.empty() || state.rules.bones[bones_.front()].deforms;
    if (brush.kind == BrushKind::Fix) fixer_.emplace(state, rule_, testPoses(state, 4, true));
    if (fixer_ || (brush.kind == BrushKind::Smooth && deforming)) return;
    targets_.assign(2, rule_.target(bones_, state.weights));
    if (mirror_ == nullptr) return;
    const std::vector<BoneId> partners = oppositeBones(state, *mirror_);
    std::vector<BoneId> opposite = bones_;
    for (BoneId& bone : opposite) bone = partners[bone];
    sidesDiffer_ = !std::ranges::is_permutation(opposite, bones_);
    if (sidesDiffer_) targets_[Opposite] = rule_.target(opposite, state.weights);
}

void Stroke::dab(const Dab& dab) {
    glm::vec3 travel(0);
    if (dab.hit) {
        const auto [a, b, c] = state_.surface().triangles[dab.hit->triangle];
        const std::vector<glm::vec3>& bind = state_.rig->bindPositions;
        const glm::vec3 here = glm::mat3(bind[a], bind[b], bind[c]) * dab.hit->barycentric;
        travel = here - lastBindPosition_.value_or(here);
        lastBindPosition_ = here;
        // A jump from one limb to another is not a drag.
        if (glm::length(travel) > 2 * dab.radius) travel = glm::vec3(0);
    }
    apply(footprints_.value().of(dab, brush_.reach, brush_.falloff), travel, true);
}

void Stroke::gradient(const Gradient& gradient) { apply(footprints_.value().of(gradient, brush_.falloff), {}, true); }

void Stroke::flood() {
    std::vector<WeightedPoint> footprint = state_.reached(bones_.empty() ? kNone : bones_.front());
    for (WeightedPoint& reached : footprint) reached.amount = 1;  // gather() applies the reach.
    apply(std::move(footprint), {}, false);
}

void Stroke::gather(std::span<const WeightedPoint> footprint, Side side, std::vector<WeightedPoint>& pending) {
    const BoneId painted = targets_.empty() ? kNone : bones_.front();
    for (const auto& [point, covered] : footprint) {
        const float amount = covered * brush_.strength * state_.reachOf(point, painted);
        if (!(amount > 0)) continue;
        if (!visits_[point / kPageSize]) visits_[point / kPageSize] = std::make_unique<VisitPage>();
        Visit& at = visit(point);
        if (amount <= at.amounts[side]) continue;
        at.amounts[side] = amount;
        at.reached = true;
        if (!std::exchange(at.pending, true)) pending.push_back({point, amount});
    }
}

float Stroke::meanValue(std::span<const WeightedPoint> footprint, Side side) const {
    double sum = 0;
    double total = 0;
    for (const auto& [point, covered] : footprint) {
        const float amount = covered * state_.reachOf(point, bones_.front());
        sum += amount * rule_.valueOf(point, state_.weights[point], targets_[side]);
        total += amount;
    }
    return total > 0 ? float(sum / total) : 0;
}

void Stroke::apply(std::vector<WeightedPoint> footprint, glm::vec3 travel, bool withMirror) {
    const bool needsMean = brush_.kind == BrushKind::Average || brush_.kind == BrushKind::Sharpen;
    std::vector<WeightedPoint> pending;
    pulls_[Own] = {needsMean ? meanValue(footprint, Own) : 0, travel};
    gather(footprint, Own, pending);
    if (withMirror && mirror_ != nullptr) {
        footprint = footprints_.value().mirrored(footprint, *mirror_);
        travel[mirror_->axis] = -travel[mirror_->axis];
        pulls_[Opposite] = {needsMean ? meanValue(footprint, Opposite) : 0, travel};
        gather(footprint, Opposite, pending);
    }
    sortByPage(pending);

    // One pass carries weight across one edge, so a dab makes a second where that cannot hold up the frame.
    constexpr size_t kMaxSmoothedTwice = 4000;
    const bool smooths = brush_.kind == BrushKind::Smooth && withMirror;
    const int passes = smooths && pending.size() > 500 && pending.size() <= kMaxSmoothedTwice ? 2 : 1;
    if (fixer_) {
        for (WeightedPoint& reached : pending) reached.amount = std::ranges::max(visit(reached.point).amounts);
        lastFix_ = fixer_->keepShape(pending, {});
    }
    for (int pass = 0; pass < passes && !fixer_; ++pass) {
        const std::optional<Weights> current = brush_.piles() ? std::optional(state_.weights) : std::nullopt;
        const Weights& before = current ? *current : start_;
        rewrite(state_.weights, before, *state_.topology, pending, [&](const WeightedPoint& reached, Row& row) {
            return visit(reached.point).blocked = paint(reached.point, row, before);
        });
    }
    for (const WeightedPoint& reached : pending) {
        Visit& at = visit(reached.point);
        at.pending = false;
        if (brush_.piles()) at.amounts = {};
    }
}

BlockReason Stroke::paint(VertexId point, Row& row, const Weights& before) const {
    const auto [own, opposite] = visit(point).amounts;
    if (!sidesDiffer_ || own == 0 || opposite == 0) {
        return paintSide(point, row, before, own >= opposite ? Own : Opposite, std::max(own, opposite));
    }
    // Both sides paint this point, each with its own bone. Taking the mean of both orders favours neither.
    Row otherOrder = row;
    paintSide(point, otherOrder, before, Opposite, opposite);
    paintSide(point, otherOrder, before, Own, own);
    const BlockReason blocked = paintSide(point, row, before, Own, own);
    paintSide(point, row, before, Opposite, opposite);
    if (state_.rules.bones[bones_.front()].deforms) rule_.replace(point, row, otherOrder, 0.5f);
    return blocked;
}

BlockReason Stroke::paintSide(VertexId point, Row& row, const Weights& before, Side side, float amount) const {
    if (brush_.kind == BrushKind::Smooth) {
        const WeightedPoint step{point, amount * kLargestSmoothingStep};
        return targets_.empty() ? smoothRow(before, rule_, step, row, brush_.newBones)
                                : smoothTarget(before, rule_, step, row, targets_[side]);
    }
    Change change;
    switch (brush_.kind) {
        case BrushKind::Draw: change = Change::towards(brush_.weight, amount); break;
        case BrushKind::Add: change = Change::by(brush_.weight * amount); break;
        case BrushKind::Subtract: change = Change::by(-brush_.weight * amount); break;
        case BrushKind::Scale: change.scale = glm::mix(1.0f, brush_.factor, amount); break;
        case BrushKind::Sharpen: change = Change::towards(pulls_[side].mean, -amount * kSharpeningPerDab); break;
        case BrushKind::Average: change = Change::towards(pulls_[side].mean, amount); break;
        case BrushKind::Smear: change = Change::towards(valueUpstream(point, before, side), amount); break;
        case BrushKind::Smooth:
        case BrushKind::Fix: break;
    }
    return rule_.paint(point, row, targets_[side], change);
}

float Stroke::valueUpstream(VertexId point, const Weights& before, Side side) const {
    const std::vector<glm::vec3>& bind = state_.rig->bindPositions;
    const auto valueAt = [&](VertexId at) { return rule_.valueOf(at, before[at], targets_[side]); };
    const glm::vec3 source = bind[point] - pulls_[side].travel;
    // Walk the edges to where the brush came from, and read between the last two points.
    for (;;) {
        VertexId next = point;
        float nearest = glm::distance(bind[point], source) * 0.999f;
        float along = 0;
        for (const VertexId neighbour : state_.topology->neighbours[point]) {
            const float fraction = closestOnSegment(source, bind[point], bind[neighbour]);
            const float distance = glm::distance(glm::mix(bind[point], bind[neighbour], fraction), source);
            if (distance >= nearest) continue;
            nearest = distance;
            next = neighbour;
            along = fraction;
        }
        if (along < 1) return glm::mix(valueAt(point), valueAt(next), along);
        point = next;
    }
}

std::vector<std::string> Stroke::obstacles() const { return lastFix_.explanations(); }

EditStats Stroke::stats() const {
    EditStats stats;
    for (uint32_t page = 0; page < visits_.size(); ++page) {
        for (VertexId point = page * kPageSize; visits_[page] && point < (page + 1) * kPageSize; ++point) {
            if (!visit(point).reached) continue;
            const bool changed = !std::ranges::equal(state_.weights[point], start_[point]);
            state_.topology->forEachCopy(point, [&](VertexId) {
                ++stats.reached;
                ++stats.blocked[size_t(visit(point).blocked)];
                stats.changed += changed ? 1 : 0;
            });
        }
    }
    return stats;
}

}  // namespace sinew
