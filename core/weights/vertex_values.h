#pragma once

#include <algorithm>
#include <array>

#include "core/base/pages.h"
#include "core/rig/ids.h"

namespace sinew {

struct ValuePage {
    std::array<float, kPageSize> values{};
    uint32_t nonZeroCount = 0;

    static size_t bytes() { return sizeof(ValuePage); }
};

/// A number from 0 to 1 for each vertex. A copy is a cheap snapshot, and a page that was never written is free.
class VertexValues {
public:
    VertexValues() = default;
    explicit VertexValues(size_t vertices) : pages(pagesFor(vertices)) {}

    float operator[](VertexId vertex) const { return pages[vertex / kPageSize].values[vertex % kPageSize]; }
    bool isZeroOn(size_t page) const { return pages[page].nonZeroCount == 0; }

    void set(VertexId vertex, float value) {
        const float old = (*this)[vertex];
        if (old == value) return;
        ValuePage& page = pages.edit(vertex / kPageSize);
        page.values[vertex % kPageSize] = value;
        page.nonZeroCount += int(value > 0) - int(old > 0);
    }

    /// Calls `visit(vertex, value)` in order.
    template <typename Visit>
    void forEachNonZero(Visit visit) const {
        for (uint32_t page = 0; page < pages.size(); ++page) {
            if (isZeroOn(page)) continue;
            for (VertexId vertex = page * kPageSize; vertex < (page + 1) * kPageSize; ++vertex) {
                if (const float value = (*this)[vertex]; value > 0) visit(vertex, value);
            }
        }
    }

    size_t nonZeroCount() const {
        size_t count = 0;
        for (size_t page = 0; page < pages.size(); ++page) count += pages[page].nonZeroCount;
        return count;
    }

    /// By value.
    bool operator==(const VertexValues& other) const {
        for (size_t page = 0; page < pages.size(); ++page) {
            if (!pages.sharesPage(other.pages, page) && pages[page].values != other.pages[page].values) return false;
        }
        return true;
    }

    Pages<ValuePage> pages;
};

}  // namespace sinew
