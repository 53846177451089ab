#pragma once

#include "core/state/layer_writer.h"

namespace sinew {

/// What a brush or an operation writes to: the active layer, or the masks. Either looks like rows of weights under a
/// write rule, so the same code edits both. For masks, a row has a column for each of them.
class EditTarget {
public:
    /// `state` must outlive it, and meanwhile change only through it.
    explicit EditTarget(State& state) : EditTarget(state, {}) {}
    /// The masks if `channels` are masks, and otherwise the active layer. Throws Error if that is not shown.
    EditTarget(State& state, const Channels& channels);
    EditTarget(const EditTarget&) = delete;
    EditTarget& operator=(const EditTarget&) = delete;

    const Weights& weights() const { return rows_; }
    /// As they were when this target was made.
    const Weights& original() const { return original_; }
    SkinView skin() const {
        return {*state_.rig, *state_.skeleton, *state_.assembly, *state_.topology, rule_.rules(), rows_};
    }
    const State& state() const { return state_; }
    const WriteRule& rule() const { return rule_; }
    void allowNewJoints() { rule_.allowNewJoints(); }

    /// `channels`, to be painted as one. Throws Error, with the reason, if they cannot be.
    WriteRule::Painted painted(const Channels& channels) const;

    float reachOf(VertexId point) const { return state_.reachOf(point, masking_); }
    std::vector<WeightedPoint> reached() const { return state_.reached(masking_); }

    struct Options {
        /// Starts each row from original(), so that a gesture can be redone as it goes.
        bool fromOriginal = false;
        size_t grain = 1024;
        /// For a clean-up: the layer takes only the points that change, and not all that were touched.
        bool onlyIfChanged = false;
        /// For a Deform switch, which acts on the whole file and must change nothing else.
        bool bySwitch = false;
    };
    /// As rewrite() in weights/rewrite.h, and brings the state up to date. Points that State::holdOn() holds are left.
    EditStats rewrite(std::span<const WeightedPoint> points, const RowEdit& edit, Options options);
    EditStats rewrite(std::span<const WeightedPoint> points, const RowEdit& edit) { return rewrite(points, edit, {}); }

    /// Lowers the active layer's coverage from what it was at first. Throws Error for Base.
    void erase(std::span<const WeightedPoint> points);

private:
    size_t evenOutCopies(std::span<const WeightedPoint> points);
    void storeMasks(std::span<const WeightedPoint> points);

    State& state_;
    bool editsMasks_;
    Masking masking_;
    Rules maskRules_;
    Weights maskRows_;
    Weights& rows_;
    Weights original_;
    WriteRule rule_;
    std::optional<LayerWriter> layer_;
};

}  // namespace sinew
