#include "core/state/layer_writer.h"

#include "core/base/error.h"
#include "core/base/sparse_array.h"
#include "core/base/text.h"
#include "core/weights/mirrored_points.h"

namespace sinew {
namespace {

/// Coverage this close to 0 or 1 is taken for that.
constexpr float kFaintestCoverage = 1e-4f;

/// The influence limit hides the weakest bones of the layers below. If it would go on hiding them, the result may
/// keep them, and the layer need not cover the point wholly just to be rid of them.
void keepHiddenBones(RowView below, float throughLayer, uint32_t limit, Row& shares) {
    if (below.size() <= limit || shares.size() < limit) return;
    Row hidden;
    for (const auto& [bone, weight] : below) {
        if (weightIn(shares, bone) == 0) hidden.push_back({bone, weight * throughLayer});
    }
    dropZeros(hidden);
    const float shown = 1 - sumOf(hidden);
    const float weakest = std::ranges::min(shares, {}, &Influence::weight).weight * shown;
    if (!std::ranges::all_of(hidden, [&](const Influence& at) { return at.weight < 0.999f * weakest; })) return;
    for (Influence& share : shares) share.weight *= shown;
    addScaled(shares, hidden, 1);
}

}  // namespace

LayerWriter::LayerWriter(State& state, const WriteRule& rule)
    : state_(state),
      rule_(rule),
      compositor_(state.compositor()),
      active_(state.stack.active),
      layer_(state.stack.layers[active_]),
      original_(layer_),
      onTop_(state.stack.paintsComposite() && std::ranges::all_of(state.rules.bones, &BoneSwitches::deforms)) {
    if (active_ != kBaseLayer && !state.stack.isShown(active_))
        throw Error(phrase("the layer %1 is not shown. Switch it on, or choose another.", inQuotes(layer_.name)));
    if (std::ranges::any_of(state.rules.bones, [](const BoneSwitches& bone) { return bone.locked && bone.deforms; })) {
        savedStack_ = state.stack;
        savedStack_->solo = kNone;
    }
    if (layer_.mirrors) opposites_ = mirroredBones(state.skin(), state.assembly->mirror());
}

bool LayerWriter::movesALock(VertexId point, RowView row, float coverage) const {
    const Compositor saved(savedStack_.value(), state_.masks, state_.rules);
    thread_local Row was;
    thread_local Row now;
    saved.compositeAt(point, now);
    state_.rules.sharesOf(now, was);
    bool mixed = false;
    if (active_ == kBaseLayer) {
        state_.rules.sharesOf(row, now);
    } else {
        mixed = saved.sharesBelow(active_, point, now);
        mixed = saved.mixIn(row, coverage * saved.fadeOf(active_, point), now) || mixed;
    }
    if (saved.mixLayers(point, active_ + 1, uint32_t(state_.stack.layers.size()), now) || mixed) saved.limit(now);
    bool moves = false;
    forEachOfEither(was, now, [&](BoneId bone, float a, float b) {
        moves = moves || (!rule_.isFree(point, bone) && std::abs(a - b) > 1e-5f);
    });
    return moves;
}

bool LayerWriter::place(VertexId point, RowView row, float coverage, RowView below, bool mixedBelow, bool keepsLocks) {
    if (keepsLocks && savedStack_ && movesALock(point, row, coverage)) return false;
    thread_local Row composite;
    bool mixed = mixedBelow;
    if (active_ == kBaseLayer) {
        state_.rules.sharesOf(row, composite);
    } else {
        layer_.weights.set(point, row);
        layer_.coverage.set(point, coverage);
        copyRow(below, composite);
        mixed = compositor_.mixIn(row, coverage * compositor_.fadeOf(active_, point), composite) || mixed;
    }
    mixed = compositor_.mixLayers(point, active_ + 1, uint32_t(state_.stack.layers.size()), composite) || mixed;
    const RowView base = active_ == kBaseLayer ? row : state_.stack.layers.front().weights[point];
    if (mixed) {
        compositor_.limit(composite);
        compositor_.addInert(base, composite);
    }
    state_.weights.set(point, mixed ? composite : base);
    return true;
}

BlockReason LayerWriter::store(VertexId point, float strength, bool fromOriginal, Row& row) {
    const auto heldBack = [&] {
        copyRow(state_.edited()[point], row);
        return BlockReason::LockInComposite;
    };
    if (active_ == kBaseLayer) return place(point, row, 1, {}, false, true) ? BlockReason::None : heldBack();
    const Rules& rules = state_.rules;
    const float sum = rules.deformingSum(row);
    if (sum == 0) {
        copyRow(state_.edited()[point], row);
        return BlockReason::None;
    }
    // Or switching the layer off would leave a vertex that has just been bound with no weight.
    if (Weights& base = state_.stack.layers.front().weights; rules.deformingCount(base[point]) == 0)
        base.set(point, row);

    thread_local Row below;
    thread_local Row wanted;
    thread_local Row stored;
    const bool mixedBelow = compositor_.sharesBelow(active_, point, below);
    const float before = (fromOriginal ? original_ : layer_).coverage[point];
    float coverage = std::max(before + strength * (1 - before), kFaintestCoverage);
    rules.sharesOf(row, wanted);
    keepHiddenBones(below, 1 - coverage, rules.influenceLimit, wanted);
    // No more of a bone may show through than the result has.
    for (const auto& [bone, share] : below) coverage = std::max(coverage, 1 - weightIn(wanted, bone) / share);

    if (coverage > 1 - kFaintestCoverage) {
        coverage = 1;
        copyRow(row, stored);
    } else {
        stored.clear();
        for (const auto& [bone, share] : wanted) {
            if (const float own = share - (1 - coverage) * weightIn(below, bone); own > 2e-7f * share)
                stored.push_back({bone, own});
        }
        const float scale =
            stored.empty() ? 0
                           : std::min(sum / sumOf(stored), 1 / std::ranges::max(stored, {}, &Influence::weight).weight);
        for (Influence& influence : stored) influence.weight = std::min(influence.weight * scale, 1.0f);
        compositor_.addInert(row, stored);
    }
    if (!place(point, stored, coverage, below, mixedBelow, true)) return heldBack();
    const bool showsComposite = onTop_ && coverage < 1 && std::abs(sumOf(stored) - 1) <= 1e-6f;
    showsComposite ? copyRow(state_.weights[point], row) : compositor_.canvasOver(below, stored, coverage, row);
    return BlockReason::None;
}

bool LayerWriter::placeAndShow(VertexId point, RowView row, float coverage, bool keepsLocks) {
    Row below;
    const bool mixedBelow = compositor_.sharesBelow(active_, point, below);
    const bool covers = coverage >= kFaintestCoverage && !row.empty();
    if (!place(point, covers ? row : RowView(), covers ? coverage : 0, below, mixedBelow, keepsLocks)) return false;
    compositor_.canvasAt(point, below);
    state_.topology->forEachCopy(point, [&](VertexId copy) { state_.stack.canvas.set(copy, below); });
    passToCopies(point);
    return true;
}

void LayerWriter::restore(VertexId point) {
    Row below;
    const bool mixedBelow = active_ != kBaseLayer && compositor_.sharesBelow(active_, point, below);
    place(point, original_.weights[point], original_.coverage[point], below, mixedBelow, false);
}

void LayerWriter::erase(std::span<const WeightedPoint> points) {
    for (const auto& [point, amount] : points) {
        const float coverage = std::min(original_.coverage[point] * (1 - amount), layer_.coverage[point]);
        placeAndShow(point, Row(std::from_range, layer_.weights[point]), coverage, false);
    }
    if (layer_.mirrors) mirror(points, false);
}

void LayerWriter::passToCopies(VertexId point) {
    if (state_.topology->nextCopy[point] == point) return;
    Row row;
    const auto pass = [&](Weights& weights) {
        copyRow(weights[point], row);
        state_.topology->forEachCopy(point, [&](VertexId copy) { weights.set(copy, row); });
    };
    // The other layers may differ among copies by rounding, and would then give another composite than this one.
    for (Layer& layer : state_.stack.layers) pass(layer.weights);
    pass(state_.weights);
    if (active_ == kBaseLayer) return;
    state_.topology->forEachCopy(point, [&](VertexId copy) { layer_.coverage.set(copy, layer_.coverage[point]); });
}

void LayerWriter::finish(std::span<const WeightedPoint> points) {
    for (const WeightedPoint& at : points) passToCopies(at.point);
    if (layer_.mirrors) mirror(points, true);
}

void LayerWriter::mirror(std::span<const WeightedPoint> points, bool keepsLocks) {
    const Mirror& mirror = state_.assembly->mirror();
    const Topology& topology = *state_.topology;
    SparseArray<float> touched(state_.weights.size(), 0);
    for (const auto& [point, amount] : points) touched.edit(point) = amount;

    const Layer painted = layer_;
    const auto addFrom = [&](VertexId from, float factor, bool swapped, Row& row) {
        const float covered = painted.coverage[from] * factor;
        for (const auto& [bone, weight] : painted.weights[from])
            weightOf(row, swapped ? opposites_[bone] : bone) += weight * covered;
        return covered;
    };
    for (const auto& [point, imageTouch] : mirroredPoints(points, mirror, topology)) {
        const int side = mirror.sideOf(point, topology);
        const bool onCentre = side == 0;
        // Where both sides were edited, the stronger edit leads, and of equals the left.
        const float lead = touched[point] - imageTouch;
        const bool leads = lead > 1e-4f || (lead > -1e-4f && side > 0 && touched[point] > 0);
        if ((leads && !onCentre) || state_.holdOn(point) != BlockReason::None || !state_.isSkinned(point)) continue;

        Row row;
        float coverage = onCentre ? addFrom(point, 0.5f, false, row) + addFrom(point, 0.5f, true, row) : 0;
        const auto& [corners, barycentric] = mirror.imageOf(point);
        for (int k = 0; k < 3 && !onCentre; ++k) coverage += addFrom(corners[k], barycentric[k], true, row);
        std::erase_if(row,
                      [&](const Influence& at) { return !(at.weight > 0) || !rule_.mayJoin(point, at.bone, true); });
        for (Influence& influence : row) influence.weight = std::min(influence.weight / coverage, 1.0f);
        placeAndShow(point, row, coverage > 1 - kFaintestCoverage ? 1 : coverage, keepsLocks);
    }
}

}  // namespace sinew
