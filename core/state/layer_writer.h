#pragma once

#include "core/state/state.h"

namespace sinew {

/// Keeps the active layer and the composite in step with edits of the canvas. For EditTarget's use.
class LayerWriter {
public:
    /// Both must outlive it, and the stack must not be flat. Throws Error if the active layer is not shown.
    LayerWriter(State& state, const WriteRule& rule);

    /// Makes the layer give `row` at a point, raising its coverage by `strength` or as far as that takes. `row` then is
    /// what the canvas shows. Holds the edit back if the composite would change a locked share. Threads may call it
    /// at once, for different pages.
    BlockReason store(VertexId point, float strength, bool fromOriginal, Row& row);
    /// Puts a point back as it was when this writer was made.
    void restore(VertexId point);
    /// Lowers coverage from what it was then.
    void erase(std::span<const WeightedPoint> points);

    /// Call it after store() or restore(): passes the points on to their copies and, if the layer mirrors itself,
    /// to the other side.
    void finish(std::span<const WeightedPoint> points);

private:
    /// Gives a point this row and coverage. `below` is Compositor::sharesBelow(), which returned `mixedBelow`.
    bool place(VertexId point, RowView row, float coverage, RowView below, bool mixedBelow, bool keepsLocks);
    bool placeAndShow(VertexId point, RowView row, float coverage, bool keepsLocks);
    bool movesALock(VertexId point, RowView row, float coverage) const;
    void passToCopies(VertexId point);
    void mirror(std::span<const WeightedPoint> points, bool keepsLocks);

    State& state_;
    const WriteRule& rule_;
    Compositor compositor_;
    LayerId active_;
    Layer& layer_;
    Layer original_;
    /// The canvas is then the composite, which need not be mixed twice.
    bool onTop_;
    /// Only while there are locks. They hold on the composite as it is saved, whatever layer is shown alone.
    std::optional<LayerStack> savedStack_;
    std::vector<BoneId> opposites_;
};

}  // namespace sinew
