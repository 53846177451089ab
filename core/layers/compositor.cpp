#include "core/layers/compositor.h"

#include <ranges>

#include "core/base/parallel.h"

namespace sinew {

bool Compositor::mixIn(RowView row, float amount, Row& shares) const {
    if (!(amount > 0)) return false;
    // Layers mostly have the same bones as what lies under them.
    if (amount < 1 && std::ranges::equal(row, shares, {}, &Influence::bone, &Influence::bone)) {
        const float factor = amount / sumOf(row);
        for (size_t i = 0; i < row.size(); ++i)
            shares[i].weight = shares[i].weight * (1 - amount) + row[i].weight * factor;
        return !row.empty();
    }
    const float sum = rules_.deformingSum(row);
    if (sum == 0) return false;
    if (amount == 1 || shares.empty()) {
        rules_.sharesOf(row, shares);
        return true;
    }
    for (Influence& share : shares) share.weight *= 1 - amount;
    const float factor = amount / sum;
    for (const auto& [bone, weight] : row) {
        if (rules_.bones[bone].deforms) weightOf(shares, bone) += weight * factor;
    }
    return true;
}

bool Compositor::mixLayers(VertexId vertex, uint32_t first, uint32_t last, Row& shares) const {
    bool mixed = false;
    for (LayerId layer = first; layer < last; ++layer) {
        const float coverage = stack_.layers[layer].coverage[vertex];
        if (coverage > 0)
            mixed = mixIn(stack_.layers[layer].weights[vertex], coverage * fadeOf(layer, vertex), shares) || mixed;
    }
    return mixed;
}

bool Compositor::sharesBelow(LayerId layer, VertexId vertex, Row& shares) const {
    rules_.sharesOf(stack_.layers[kBaseLayer].weights[vertex], shares);
    return mixLayers(vertex, 1, layer, shares);
}

void Compositor::limit(Row& shares) const {
    if (shares.size() > rules_.influenceLimit) {
        keepStrongest(shares, rules_.influenceLimit);
        normalize(shares);
    }
    constexpr float kFaintest = 1e-20f;
    for (Influence& share : shares) share.weight = std::clamp(share.weight, kFaintest, 1.0f);
}

void Compositor::compositeAt(VertexId vertex, Row& row) const {
    const RowView base = stack_.layers[kBaseLayer].weights[vertex];
    if (!sharesBelow(stack_.layers.size(), vertex, row)) return copyRow(base, row);
    limit(row);
    addInert(base, row);
}

void Compositor::addInert(RowView from, Row& row) const {
    for (const auto& [bone, weight] : from) {
        if (!rules_.bones[bone].deforms) weightOf(row, bone) = weight;
    }
}

void Compositor::canvasOver(RowView below, RowView row, float coverage, Row& canvas) const {
    if (coverage == 1 && row.size() <= rules_.influenceLimit && rules_.deformingSum(row) > 0)
        return copyRow(row, canvas);
    copyRow(below, canvas);
    mixIn(row, coverage, canvas);
    limit(canvas);
    const float sum = rules_.deformingSum(row);
    if (sum > 0 && std::abs(sum - 1) > 1e-6f) {
        const float scale = std::min(sum, 1 / std::ranges::max(canvas, {}, &Influence::weight).weight);
        for (Influence& share : canvas) share.weight = std::min(share.weight * scale, 1.0f);
    }
    addInert(row, canvas);
}

void Compositor::canvasAt(VertexId vertex, Row& row) const {
    thread_local Row below;
    const Layer& active = stack_.layers[stack_.active];
    const bool mixed = sharesBelow(stack_.active, vertex, below);
    if (!mixed && active.coverage[vertex] == 0) return copyRow(stack_.layers[kBaseLayer].weights[vertex], row);
    canvasOver(below, active.weights[vertex], active.coverage[vertex], row);
    if (active.coverage[vertex] == 0) addInert(stack_.layers[kBaseLayer].weights[vertex], row);
}

template <typename RowAt>
void Compositor::update(std::span<const uint32_t> pages, uint32_t layers, Weights& result, RowAt rowAt) const {
    parallelFor(pages.size(), 8, [&](size_t i) {
        const uint32_t page = pages[i];
        const auto isBare = [&](const Layer& layer) { return layer.coverage.isZeroOn(page); };
        if (std::ranges::all_of(std::span(stack_.layers).first(layers), isBare))
            return result.pages.share(stack_.layers[kBaseLayer].weights.pages, page);
        Row row;
        for (VertexId vertex = page * kPageSize; vertex < (page + 1) * kPageSize; ++vertex) {
            rowAt(vertex, row);
            result.set(vertex, row);
        }
    });
}

void Compositor::updateComposite(std::span<const uint32_t> pages, Weights& composite) const {
    update(pages, uint32_t(stack_.layers.size()), composite,
           [this](VertexId vertex, Row& row) { compositeAt(vertex, row); });
}

void Compositor::updateCanvas(std::span<const uint32_t> pages, Weights& canvas) const {
    update(pages, stack_.active + 1, canvas, [this](VertexId vertex, Row& row) { canvasAt(vertex, row); });
}

std::vector<uint32_t> pagesThatDiffer(const LayerStack& a, const LayerStack& b) {
    // Of each stack, the next layer that has a say on the page.
    const auto next = [](const LayerStack& stack, uint32_t page, size_t layer) -> size_t {
        for (++layer; layer < stack.layers.size(); ++layer) {
            if (stack.isShown(layer) && !stack.layers[layer].coverage.isZeroOn(page)) return layer;
        }
        return kNone;
    };
    std::vector<uint32_t> pages;
    for (uint32_t page = 0; page < a.layers.front().weights.pages.size(); ++page) {
        size_t inA = kBaseLayer;
        size_t inB = kBaseLayer;
        for (; inA != kNone && inB != kNone; inA = next(a, page, inA), inB = next(b, page, inB)) {
            const auto& [one, other] = std::tie(a.layers[inA], b.layers[inB]);
            const bool sameCoverage = inA == kBaseLayer || one.coverage.pages.sharesPage(other.coverage.pages, page);
            if (!sameCoverage || !one.hasSettingsOf(other) || !one.weights.pages.sharesPage(other.weights.pages, page))
                break;
        }
        if (inA != kNone || inB != kNone) pages.push_back(page);
    }
    return pages;
}

}  // namespace sinew
