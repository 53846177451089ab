#include "core/state/edit_target.h"

#include <set>

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

namespace sinew {
namespace {

bool isMask(Channel channel) { return std::holds_alternative<MaskId>(channel); }

Weights& editedRows(State& state) {
    if (state.stack.isFlat()) return state.weights;
    return state.stack.active == kBaseLayer ? state.stack.layers.front().weights : state.stack.canvas;
}

std::vector<WeightedPoint> withoutHeld(const State& state, std::span<const WeightedPoint> points) {
    std::vector kept(std::from_range, points);
    std::erase_if(kept, [&](const WeightedPoint& at) { return state.holdOn(at.point) != BlockReason::None; });
    return kept;
}

Weights rowsOfMasks(const State& state) {
    Weights rows(state.weights.size());
    parallelFor(rows.pages.size(), 16, [&](size_t page) {
        if (std::ranges::all_of(state.masks, [&](const Mask& mask) { return mask.values.isZeroOn(page); })) return;
        Row row;
        for (VertexId vertex = page * kPageSize; vertex < (page + 1) * kPageSize; ++vertex) {
            row.clear();
            for (uint32_t column = 0; column < state.masks.size(); ++column) {
                if (const float value = state.masks[column].values[vertex]; value > 0) row.push_back({column, value});
            }
            rows.set(vertex, row);
        }
    });
    return rows;
}

}  // namespace

EditTarget::EditTarget(State& state, const Channels& channels)
    : state_(state),
      editsMasks_(!channels.empty() && isMask(channels.front())),
      masking_(std::ranges::contains(channels, Channel(state.rules.mask)) ? Masking::Off : Masking::On),
      maskRules_{.bones = std::vector(state.masks.size(), BoneSwitches{.deforms = false})},
      maskRows_(editsMasks_ ? rowsOfMasks(state) : Weights()),
      rows_(editsMasks_ ? maskRows_ : editedRows(state)),
      original_(rows_),
      rule_(state.surface(), *state.topology, *state.skeleton, editsMasks_ ? maskRules_ : state.rules) {
    if (!editsMasks_ && !state.stack.isFlat()) layer_.emplace(state, rule_);
}

WriteRule::Painted EditTarget::painted(const Channels& channels) const {
    if (channels.empty()) throw Error(phrase("no bone is chosen"));
    std::vector<BoneId> columns;
    for (const Channel channel : channels) {
        if (state_.isLocked(channel))
            throw Error(phrase("%1 is locked. Unlock it to paint it.", inQuotes(state_.nameOf(channel))));
        columns.emplace_back(std::visit([](uint32_t index) { return index; }, channel));
        const std::vector<BoneSwitches>& switches = rule_.rules().bones;
        if (isMask(channel) != editsMasks_ || switches[columns.back()].deforms != switches[columns.front()].deforms)
            throw Error(phrase("Multi-Paint cannot mix deforming bones, masks, and bones whose Deform is off"));
    }
    return rule_.painted(columns, countVerticesByBone(rows_, rule_.rules().bones.size()));
}

EditStats EditTarget::rewrite(std::span<const WeightedPoint> points, const RowEdit& edit, Options options) {
    const Weights& from = options.fromOriginal ? original_ : rows_;
    const RowEdit intoLayer = [&](const WeightedPoint& at, Row& row) {
        const BlockReason blocked = edit(at, row);
        if (options.onlyIfChanged && std::ranges::equal(row, from[at.point])) {
            if (options.fromOriginal) layer_->restore(at.point);
            return blocked;
        }
        const BlockReason unstored = layer_->store(at.point, at.amount, options.fromOriginal, row);
        return unstored == BlockReason::None ? blocked : unstored;
    };
    const RowEdit& unheld = layer_ ? intoLayer : edit;
    const RowEdit unlessHeld = [&](const WeightedPoint& at, Row& row) {
        const BlockReason held = state_.holdOn(at.point);
        return held == BlockReason::None ? unheld(at, row) : held;
    };
    const bool holds = !options.bySwitch && state_.mayHoldAny();
    EditStats stats = sinew::rewrite(rows_, from, *state_.topology, points, holds ? unlessHeld : unheld, options.grain);
    const std::vector<WeightedPoint> free = holds ? withoutHeld(state_, points) : std::vector<WeightedPoint>();
    if (holds) points = free;
    if (!options.bySwitch && !options.fromOriginal) stats.changed += evenOutCopies(points);
    if (layer_) layer_->finish(points);
    if (editsMasks_) storeMasks(points);
    return stats;
}

// A copy that differs by rounding may have a bone more, which a clean-up must reach even if the point needs none.
size_t EditTarget::evenOutCopies(std::span<const WeightedPoint> points) {
    size_t changed = 0;
    for (const auto& [point, amount] : points) {
        for (VertexId copy = state_.topology->nextCopy[point]; copy != point; copy = state_.topology->nextCopy[copy]) {
            if (!passTheSameChecks(rows_[point], rows_[copy]))
                changed += rows_.set(copy, Row(std::from_range, rows_[point])) ? 1 : 0;
        }
    }
    return changed;
}

void EditTarget::erase(std::span<const WeightedPoint> points) {
    if (state_.stack.active == kBaseLayer)
        throw Error(phrase("Base has nothing under it to show. Erase works on a higher layer."));
    layer_.value().erase(withoutHeld(state_, points));
}

void EditTarget::storeMasks(std::span<const WeightedPoint> points) {
    for (uint32_t column = 0; column < state_.masks.size(); ++column) {
        for (const auto& [point, amount] : points) {
            const float value = weightIn(rows_[point], column);
            state_.topology->forEachCopy(point, [&](VertexId copy) { state_.masks[column].values.set(copy, value); });
        }
    }
    if (std::ranges::all_of(state_.stack.layers, [](const Layer& layer) { return layer.mask == kNone; })) return;
    std::set<uint32_t> pages;
    for (const WeightedPoint& at : points)
        state_.topology->forEachCopy(at.point, [&](VertexId copy) { pages.insert(copy / kPageSize); });
    state_.recomposite(std::vector(std::from_range, pages));
}

}  // namespace sinew
