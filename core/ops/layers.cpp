#include "core/ops/catalogue.h"

namespace sinew {
namespace {

/// The one that the step names, or else the active one.
LayerId layerOf(const State& state, const Arguments& arguments) {
    return arguments.has("name") ? LayerId(arguments.id("name", state)) : state.stack.active;
}

LayerId upperLayerOf(const State& state, const Arguments& arguments) {
    const LayerId layer = layerOf(state, arguments);
    if (layer == kBaseLayer)
        throw Error(phrase("Base is always at the bottom, whole and as it is. Choose a higher layer."));
    return layer;
}

Report addLayer(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const std::string name = arguments.has("name") ? arguments.text("name") : state.stack.freeName(phrase("Layer"));
    state.editLayers([&](LayerStack& stack) {
        stack.insertAbove(stack.active, name);
        ++stack.active;
        stack.solo = kNone;
    });
    return {phrase("Added the layer %1", inQuotes(name))};
}

Report useLayer(State& state, const Arguments& arguments, Progress& /*progress*/) {
    state.editLayers([layer = layerOf(state, arguments)](LayerStack& stack) {
        stack.active = layer;
        if (stack.solo != kNone) stack.solo = layer;
    });
    return {};
}

Report removeLayer(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const LayerId layer = upperLayerOf(state, arguments);
    const std::string name = state.stack.layers[layer].name;
    state.editLayers([&](LayerStack& stack) { stack.remove(layer); });
    return {phrase("Removed the layer %1", inQuotes(name))};
}

MaskId addMaskFor(State& state, const std::string& layer) {
    std::string name = phrase("%1 mask", layer);
    for (int number = 2; !attempt("", [&] { state.requireFreeName(name); }); ++number)
        name = phrase("%1 mask %2", layer, std::to_string(number));
    return state.addMask(name);
}

Report duplicateLayer(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const LayerId layer = layerOf(state, arguments);
    const std::string name = state.stack.freeName(state.stack.names()[layer]);
    state.editLayers([&](LayerStack& stack) {
        Layer copy = stack.layers[layer];
        copy.name = name;
        if (layer == kBaseLayer) {
            for (const VertexId vertex : copy.weights.weighted()) copy.coverage.set(vertex, 1);
        }
        stack.insertAbove(layer, name) = std::move(copy);
        stack.active = layer + 1;
        stack.solo = kNone;
    });
    // So that painting the one's mask leaves the other as it is.
    if (MaskId& mask = state.stack.layers[layer + 1].mask; mask != kNone) {
        const VertexValues values = state.masks[mask].values;
        state.masks[mask = addMaskFor(state, name)].values = values;
    }
    return {phrase("Added the layer %1", inQuotes(name))};
}

Report addLayerMask(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const LayerId layer = upperLayerOf(state, arguments);
    if (state.stack.layers[layer].mask != kNone)
        throw Error(phrase("%1 has a mask already", inQuotes(state.stack.layers[layer].name)));
    const MaskId mask = addMaskFor(state, state.stack.layers[layer].name);
    VertexValues& values = state.masks[mask].values;
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        const bool whole = state.selection.count() == 0 && state.isSkinned(vertex);
        values.set(vertex, whole ? 1 : state.reachOf(state.topology->pointOf[vertex], Masking::Off));
    }
    state.editLayers([&](LayerStack& stack) { stack.layers[layer].mask = mask; });
    return {phrase("Added the mask %1", inQuotes(state.nameOf(mask)))};
}

/// Makes the layer symmetric, from the side on which it covers more.
void mirrorLayer(State& state, LayerId layer) {
    const Mirror& mirror = state.assembly->mirror();
    requireAPlane(mirror);
    const auto sideOf = [&](VertexId vertex) { return mirror.sideOf(vertex, *state.topology); };
    double lead = 0;
    state.stack.layers[layer].coverage.forEachNonZero(
        [&](VertexId vertex, float coverage) { lead += float(sideOf(vertex)) * coverage; });
    std::vector<WeightedPoint> source;
    for (VertexId point = 0; point < state.weights.size(); ++point) {
        if (state.topology->isPoint(point) && sideOf(point) != (lead < -0.5 ? 1 : -1) &&
            state.holdOn(point) == BlockReason::None)
            source.push_back({point, 1});
    }
    const LayerStack shown = state.stack;
    state.editLayers([&](LayerStack& stack) { stack.active = stack.solo = layer; });
    mirror.findAll();
    const WriteRule rule = state.writeRule();
    LayerWriter(state, rule).finish(source);
    state.editLayers(
        [&](LayerStack& stack) { std::tie(stack.active, stack.solo) = std::tie(shown.active, shown.solo); });
}

Report setLayer(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const bool changesIt = std::ranges::any_of(std::array{"opacity", "enabled", "mask", "mirror", "rename"},
                                               [&](const char* key) { return arguments.has(key); });
    const LayerId id = changesIt ? upperLayerOf(state, arguments) : layerOf(state, arguments);
    const MaskId mask = arguments.id("mask", state);
    const bool startsMirroring = arguments.isOn("mirror") && !state.stack.layers[id].mirrors;
    state.editLayers([&](LayerStack& stack) {
        Layer& layer = stack.layers[id];
        if (arguments.has("opacity")) layer.opacity = arguments.number("opacity");
        if (arguments.has("enabled")) layer.enabled = arguments.isOn("enabled");
        if (arguments.has("mask")) layer.mask = mask;
        if (arguments.has("mirror")) layer.mirrors = arguments.isOn("mirror");
        if (arguments.has("solo")) stack.solo = arguments.isOn("solo") ? id : LayerId(kNone);
        if (const std::string name = arguments.text("rename"); arguments.has("rename") && name != layer.name) {
            requireOneLine(name);
            if (stack.freeName(name) != name) throw Error(phrase("there is already a layer called %1", inQuotes(name)));
            layer.name = name;
        }
    });
    if (startsMirroring) mirrorLayer(state, id);
    return {};
}

Report moveLayer(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const LayerId layer = upperLayerOf(state, arguments);
    const LayerId below = arguments.id("above", state);
    state.editLayers([&](LayerStack& stack) { stack.move(layer, below < layer ? below + 1 : uint32_t(below)); });
    return {};
}

Report mergeLayerDown(State& state, const Arguments& arguments, Progress& /*progress*/) {
    state = state.withoutSolo();
    const LayerId upper = upperLayerOf(state, arguments);
    const LayerId lower = upper - 1;
    const std::vector<Layer>& layers = state.stack.layers;
    for (const LayerId id : {upper, lower}) {
        if (!layers[id].enabled)
            throw Error(phrase("the layer %1 is off, and merging would lose it. Switch it on, or remove it.",
                               inQuotes(layers[id].name)));
    }
    const Compositor compositor = state.compositor();
    Layer merged{.name = layers[lower].name,
                 .mirrors = layers[lower].mirrors && layers[upper].mirrors,
                 .weights = layers[lower].weights,
                 .coverage = layers[lower].coverage};
    Row row;
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        const auto effectOf = [&](LayerId id) {
            return state.rules.deformingCount(layers[id].weights[vertex]) == 0
                       ? 0
                       : layers[id].coverage[vertex] * compositor.fadeOf(id, vertex);
        };
        const float over = effectOf(upper);
        const float both = lower == kBaseLayer ? 1 : 1 - (1 - effectOf(lower)) * (1 - over);
        if (lower != kBaseLayer) merged.coverage.set(vertex, both);
        if (both == 0) merged.weights.set(vertex, {});
        if (over == 0 || both == 0) continue;
        state.rules.sharesOf(layers[lower].weights[vertex], row);
        compositor.mixIn(layers[upper].weights[vertex], std::min(over / both, 1.0f), row);
        // Only Base's own rows are taken as they are, with no limit.
        if (lower == kBaseLayer) compositor.limit(row);
        compositor.addInert(layers[lower].weights[vertex], row);
        for (Influence& share : row) share.weight = std::min(share.weight, 1.0f);
        dropZeros(row);
        merged.weights.set(vertex, row);
    }
    const std::string summary = phrase("Merged %1 into %2", inQuotes(layers[upper].name), inQuotes(merged.name));
    state.editLayers([&](LayerStack& stack) {
        stack.layers[lower] = std::move(merged);
        stack.remove(upper);
    });
    return {summary};
}

Report flattenLayers(State& state, const Arguments& /*arguments*/, Progress& /*progress*/) {
    const size_t count = state.stack.names().size();
    state = state.withoutSolo();
    state.stack = {};
    return {phrase("Made %1 into Base", counted(count, "layer", "layers"))};
}

}  // namespace

Operations layerOperations() {
    using Type = Parameter::Type;
    const Parameter name = Parameter::of(Type::Layer, "name", "The layer; the active one if left out");
    return {
        {"add-layer",
         "Add an empty layer above the active one, and make it active.",
         {Parameter::of(Type::Text, "name", "Its name")},
         addLayer},
        {"use-layer",
         "Choose the layer that brushes and operations work on.",
         {Parameter::of(Type::Layer, "name", "The layer").required()},
         useLayer},
        {"remove-layer", "Delete a layer.", {name}, removeLayer},
        {"layer",
         "Change a layer's settings. What is left out stays as it is.",
         {name, Parameter::number("opacity", 1, 0, 1, "How much it counts").optional(),
          Parameter::toggle("enabled", true, "Whether it counts at all").optional(),
          Parameter::toggle("solo", false, "Show it alone over Base. A save still has every layer.").optional(),
          Parameter::of(Type::Mask, "mask", "A mask that scales it").orWord("none"),
          Parameter::toggle("mirror", false, "Keep its two sides alike, starting from the one that covers more")
              .optional(),
          Parameter::of(Type::Text, "rename", "A new name")},
         setLayer},
        {"add-layer-mask",
         "Give a layer a new mask to paint: 1 on the selection, or everywhere.",
         {name},
         addLayerMask},
        {"duplicate-layer", "Add a copy of a layer above it, and make that active.", {name}, duplicateLayer},
        {"move-layer",
         "Move a layer in the stack.",
         {name, Parameter::of(Type::Layer, "above", "The layer that it is to lie on").required()},
         moveLayer},
        {"merge-layer-down",
         "Make a layer and the one below it into one, with their opacities and masks applied.",
         {name},
         mergeLayerDown},
        {"flatten-layers", "Make the composite into Base, and delete all other layers.", {}, flattenLayers},
    };
}

}  // namespace sinew
