#include "core/layers/layer_stack.h"

#include <cassert>
#include <format>

#include "core/base/limits.h"
#include "core/base/text.h"

namespace sinew {

std::vector<std::string> LayerStack::names() const {
    return isFlat() ? std::vector<std::string>{kBaseLayerName} : namesOf(layers);
}

std::string LayerStack::freeName(const std::string& wanted) const {
    const std::vector<std::string> taken = names();
    std::string name = wanted;
    for (int number = 2; std::ranges::contains(taken, name); ++number) name = std::format("{} {}", wanted, number);
    return name;
}

Layer& LayerStack::insertAbove(LayerId below, const std::string& name) {
    assert(below < layers.size());
    requireOneLine(name);
    if (freeName(name) != name) throw Error(phrase("there is already a layer called %1", inQuotes(name)));
    requireAtMost(layers.size() + 1, kMaxLayers, "layers");
    for (LayerId* id : {&active, &solo}) {
        if (*id != kNone && *id > below) ++*id;
    }
    const size_t vertices = layers.front().weights.size();
    return *layers.insert(layers.begin() + below + 1,
                          {.name = name, .weights = Weights(vertices), .coverage = VertexValues(vertices)});
}

void LayerStack::remove(LayerId layer) {
    assert(layer != kBaseLayer && layer < layers.size());
    if (solo == layer) solo = kNone;
    for (LayerId* id : {&active, &solo}) {
        if (*id != kNone && *id >= layer) --*id;
    }
    layers.erase(layers.begin() + layer);
}

void LayerStack::move(LayerId layer, LayerId to) {
    assert(layer != kBaseLayer && to != kBaseLayer && to < layers.size());
    for (LayerId* id : {&active, &solo}) {
        if (*id != kNone)
            *id =
                *id == layer ? uint32_t(to) : *id - uint32_t(*id > layer) + uint32_t(*id - uint32_t(*id > layer) >= to);
    }
    Layer moved = std::move(layers[layer]);
    layers.erase(layers.begin() + layer);
    layers.insert(layers.begin() + to, std::move(moved));
}

size_t LayerStack::bytesBeyond(const LayerStack& other) const {
    if (isFlat()) return 0;
    const size_t vertices = layers.front().weights.size();
    const Layer blank{.weights = Weights(vertices), .coverage = VertexValues(vertices)};
    size_t bytes =
        canvas.pages.bytesBeyond(other.canvas.size() == canvas.size() ? other.canvas.pages : blank.weights.pages);
    for (const Layer& layer : layers) {
        const auto later = std::ranges::find(other.layers, layer.name, &Layer::name);
        const Layer& kept = later == other.layers.end() ? blank : *later;
        // Twice the page tables, since the other stack has its own.
        bytes += layer.weights.pages.bytesBeyond(kept.weights.pages) +
                 layer.coverage.pages.bytesBeyond(kept.coverage.pages) +
                 2 * layer.weights.pages.size() * sizeof(std::shared_ptr<WeightPage>);
    }
    return bytes;
}

}  // namespace sinew
