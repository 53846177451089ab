#include "core/select/selection.h"

namespace sinew {

std::vector<VertexId> Selection::selected() const {
    std::vector<VertexId> vertices;
    vertices.reserve(count_);
    for (uint32_t page = 0; page < pages.size(); ++page) {
        if (pages[page].selectedCount == 0) continue;
        for (VertexId vertex = page * kPageSize; vertex < (page + 1) * kPageSize; ++vertex) {
            if (isSelected(vertex)) vertices.push_back(vertex);
        }
    }
    return vertices;
}

void Selection::setStrength(VertexId vertex, uint8_t strength) {
    const uint8_t old = this->strength(vertex);
    if (old == strength || isHidden(vertex)) return;
    SelectionPage& page = pages.edit(vertex / kPageSize);
    page.strengths[vertex % kPageSize] = strength;
    const int selectedMore = int(strength == kFull) - int(old == kFull);
    page.selectedCount = uint16_t(page.selectedCount + selectedMore);
    page.strengthCount = uint16_t(page.strengthCount + int(strength > 0) - int(old > 0));
    count_ += selectedMore;
}

void Selection::setHidden(VertexId vertex, Hiding reason, bool hidden) {
    if (isHidden(vertex, reason) == hidden) return;
    setStrength(vertex, 0);
    const bool was = isHidden(vertex);
    SelectionPage& page = pages.edit(vertex / kPageSize);
    page.hidden[vertex % kPageSize] ^= uint8_t(reason);
    if (reason == Hiding::ByHand) hiddenByHandCount_ += hidden ? 1 : -1;
    const int more = int(isHidden(vertex)) - int(was);
    page.hiddenCount = uint16_t(page.hiddenCount + more);
    hiddenCount_ += more;
}

void Selection::clearStrengthsUpTo(uint8_t most) {
    for (uint32_t page = 0; page < pages.size(); ++page) {
        if (pages[page].strengthCount == (most == kFull ? 0 : pages[page].selectedCount)) continue;
        for (VertexId vertex = page * kPageSize; vertex < (page + 1) * kPageSize; ++vertex) {
            if (strength(vertex) <= most) setStrength(vertex, 0);
        }
    }
}

void Selection::combine(std::span<const VertexId> vertices, SelectMode mode) {
    std::vector<VertexId> common;
    if (mode == SelectMode::Intersect) {
        std::ranges::copy_if(vertices, std::back_inserter(common), [&](VertexId vertex) { return isSelected(vertex); });
        vertices = common;
    }
    clearStrengthsUpTo(mode == SelectMode::Replace || mode == SelectMode::Intersect ? kFull : kFull - 1);
    for (const VertexId vertex : vertices) setStrength(vertex, mode == SelectMode::Subtract ? 0 : kFull);
}

bool Selection::sameAs(const Selection& other) const {
    for (size_t page = 0; page < pages.size(); ++page) {
        if (!pages.sharesPage(other.pages, page) && pages[page] != other.pages[page]) return false;
    }
    return softWidth == other.softWidth;
}

}  // namespace sinew
