#pragma once

#include "core/layers/layer_stack.h"
#include "core/weights/mask.h"
#include "core/weights/rules.h"

namespace sinew {

/// Mixes a stack from the bottom up: result = mix(below, the layer's shares, coverage x opacity x mask). The
/// influence limit applies last. A vertex that no layer covers has Base's own row. Any thread may call.
class Compositor {
public:
    /// All three must outlive it, and the stack must not be flat.
    Compositor(const LayerStack& stack, std::span<const Mask> masks, const Rules& rules)
        : stack_(stack), masks_(masks), rules_(rules) {}

    /// Opacity times mask, or 0 for a layer that is not shown.
    float fadeOf(LayerId layer, VertexId vertex) const {
        const Layer& at = stack_.layers[layer];
        if (!stack_.isShown(layer)) return 0;
        return at.mask == kNone ? at.opacity : at.opacity * masks_[at.mask].values[vertex];
    }

    /// Moves `shares` the fraction `amount` of the way to those of `row`. False if that changes nothing.
    bool mixIn(RowView row, float amount, Row& shares) const;
    /// The same for each of the layers from `first` to before `last`.
    bool mixLayers(VertexId vertex, uint32_t first, uint32_t last, Row& shares) const;
    /// The shares under a layer, with no limit. False if they are just Base's.
    bool sharesBelow(LayerId layer, VertexId vertex, Row& shares) const;
    void limit(Row& shares) const;
    /// Weights on bones that do not deform are not mixed; a row has those of the layer that it is seen from.
    void addInert(RowView from, Row& row) const;

    void compositeAt(VertexId vertex, Row& row) const;
    /// The active layer's `row` over the shares `below`, as the rigger paints on it: with the layer's own sum, and
    /// its own weights on bones that do not deform.
    void canvasOver(RowView below, RowView row, float coverage, Row& canvas) const;
    void canvasAt(VertexId vertex, Row& row) const;

    /// Works these pages out anew, on all cores.
    void updateComposite(std::span<const uint32_t> pages, Weights& composite) const;
    void updateCanvas(std::span<const uint32_t> pages, Weights& canvas) const;

private:
    template <typename RowAt>
    void update(std::span<const uint32_t> pages, uint32_t layers, Weights& result, RowAt rowAt) const;

    const LayerStack& stack_;
    std::span<const Mask> masks_;
    const Rules& rules_;
};

/// The pages on which two stacks may mix to something else.
std::vector<uint32_t> pagesThatDiffer(const LayerStack& a, const LayerStack& b);

}  // namespace sinew
