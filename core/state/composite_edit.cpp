#include "core/state/composite_edit.h"

#include "core/base/phrase.h"

namespace sinew {
namespace {

/// Vertices that have become copies take their point's part of every layer.
void joinCopies(const Topology& before, const Topology& topology, LayerStack& stack) {
    for (VertexId vertex = 0; vertex < topology.pointOf.size(); ++vertex) {
        if (topology.isPoint(vertex) || topology.pointOf[vertex] == before.pointOf[vertex]) continue;
        for (Layer& layer : stack.layers) {
            layer.weights.set(vertex, Row(std::from_range, layer.weights[topology.pointOf[vertex]]));
            layer.coverage.set(vertex, layer.coverage[topology.pointOf[vertex]]);
        }
    }
}

bool hasLastWord(const State& state, LayerId layer, VertexId vertex) {
    const Compositor compositor = state.compositor();
    Row ignored;
    return !state.stack.layers[layer].mirrors && (layer == kBaseLayer || compositor.fadeOf(layer, vertex) == 1) &&
           !compositor.mixLayers(vertex, layer + 1, uint32_t(state.stack.layers.size()), ignored);
}

}  // namespace

std::optional<std::string> editComposite(State& state, const std::function<void(State&)>& edit) {
    if (state.stack.isFlat()) {
        edit(state);
        return std::nullopt;
    }
    const LayerId solo = state.stack.solo;
    state = state.withoutSolo();
    const LayerStack layers = std::exchange(state.stack, {});
    const std::shared_ptr<const Topology> topology = state.topology;
    edit(state);
    const Weights wanted = state.weights;
    state.stack = layers;
    if (state.topology != topology) joinCopies(*topology, *state.topology, state.stack);
    state.recomposite();

    std::vector<VertexId> crowded;
    std::vector<VertexId> inActive;
    std::vector<VertexId> onTop;
    std::set<VertexId> points;
    for (const VertexId vertex : state.weights.differingFrom(wanted)) points.insert(state.topology->pointOf[vertex]);
    for (const VertexId point : points) {
        // Only Base is shown past the influence limit, and so this row came from there.
        const bool isCrowded = state.rules.deformingCount(wanted[point]) > state.rules.influenceLimit;
        std::vector<VertexId>& unlessCrowded = hasLastWord(state, layers.active, point) ? inActive : onTop;
        state.topology->forEachCopy(point,
                                    [&](VertexId copy) { (isCrowded ? crowded : unlessCrowded).push_back(copy); });
    }
    std::optional<std::string> added;
    state.editLayers([&](LayerStack& stack) {
        const auto write = [&](LayerId layer, std::span<const VertexId> chosen) {
            Weights& base = stack.layers.front().weights;
            for (const VertexId vertex : chosen) {
                if (state.rules.deformingCount(base[vertex]) == 0) base.set(vertex, wanted[vertex]);
                stack.layers[layer].weights.set(vertex, wanted[vertex]);
                if (layer != kBaseLayer) stack.layers[layer].coverage.set(vertex, 1);
            }
        };
        write(kBaseLayer, crowded);
        write(stack.active, inActive);
        stack.solo = solo;
        if (onTop.empty()) return;
        const std::string name = phrase("Clean-up");
        const Layer& top = stack.layers.back();
        if (!top.name.starts_with(name) || !top.isPlain() || top.mirrors)
            stack.insertAbove(stack.layers.size() - 1, stack.freeName(name));
        write(stack.layers.size() - 1, onTop);
        added = stack.layers.back().name;
    });
    return added;
}

}  // namespace sinew
