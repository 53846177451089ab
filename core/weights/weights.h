#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "core/base/pages.h"
#include "core/rig/ids.h"

namespace sinew {

struct Influence {
    BoneId bone = 0;
    float weight = 0;

    bool operator==(const Influence&) const = default;
};

/// One vertex's weights: sorted by bone, each bone once, every weight above 0.
using RowView = std::span<const Influence>;
using Row = std::vector<Influence>;

inline float weightIn(RowView row, BoneId bone) {
    for (const Influence& influence : row) {
        if (influence.bone == bone) return influence.weight;
    }
    return 0;
}

/// The bone's weight in the row, added as 0 if it is not there.
inline float& weightOf(Row& row, BoneId bone) {
    auto at = row.begin();
    while (at != row.end() && at->bone < bone) ++at;
    if (at == row.end() || at->bone != bone) at = row.insert(at, {bone, 0});
    return at->weight;
}

inline void addScaled(Row& sum, RowView row, float factor) {
    // Neighbours mostly have the same bones.
    size_t i = 0;
    for (const size_t both = std::min(sum.size(), row.size()); i < both && sum[i].bone == row[i].bone; ++i)
        sum[i].weight += row[i].weight * factor;
    for (; i < row.size(); ++i) weightOf(sum, row[i].bone) += row[i].weight * factor;
}

/// Rows are too short for assign(), which calls memmove.
inline void copyRow(RowView from, Row& to) {
    to.resize(from.size());
    for (size_t i = 0; i < from.size(); ++i) to[i] = {from[i].bone, from[i].weight};
}

inline void dropZeros(Row& row) {
    std::erase_if(row, [](const Influence& influence) { return !(influence.weight > 0); });
}

inline float sumOf(RowView row) {
    float sum = 0;
    for (const Influence& influence : row) sum += influence.weight;
    return sum;
}

/// Calls `visit(bone, weightInA, weightInB)` for each bone of either row.
template <typename Visit>
void forEachOfEither(RowView a, RowView b, Visit visit) {
    size_t i = 0;
    size_t j = 0;
    while (i < a.size() || j < b.size()) {
        const BoneId bone = std::min(i < a.size() ? a[i].bone : kNone, j < b.size() ? b[j].bone : kNone);
        const float inA = i < a.size() && a[i].bone == bone ? a[i++].weight : 0;
        const float inB = j < b.size() && b[j].bone == bone ? b[j++].weight : 0;
        visit(bone, inA, inB);
    }
}

/// Scales the weights to a sum of 1.
inline void normalize(Row& row) {
    const float sum = sumOf(row);
    for (Influence& influence : row) influence.weight /= sum;
}

/// Drops all but the `count` strongest. Of equals, the later bone goes.
inline void keepStrongest(Row& row, size_t count) {
    while (row.size() > count)
        row.erase(std::ranges::min_element(row.rbegin(), row.rend(), {}, &Influence::weight).base() - 1);
}

/// The most that any bone's weight differs.
float largestDifference(RowView a, RowView b);

/// The L1 distance: from 0 to 2 for shares.
inline float totalDifference(RowView a, RowView b) {
    float sum = 0;
    forEachOfEither(a, b, [&](BoneId, float inA, float inB) { sum += std::abs(inA - inB); });
    return sum;
}

/// Whether two rows have the same bones, and sums that no check could tell apart.
inline bool passTheSameChecks(RowView a, RowView b) {
    return std::ranges::equal(a, b, {}, &Influence::bone, &Influence::bone) && std::abs(sumOf(a) - sumOf(b)) < 1e-4f;
}

/// Every row has `stride` slots, and those that it does not use are zero.
struct WeightPage {
    uint32_t stride = 0;
    std::vector<Influence> slots;
    std::array<uint16_t, kPageSize> counts{};

    size_t bytes() const { return sizeof(WeightPage) + slots.capacity() * sizeof(Influence); }
};

/// The stored weights of every vertex. A copy is a cheap snapshot.
class Weights {
public:
    Weights() = default;
    explicit Weights(size_t vertices) : pages(pagesFor(vertices)), size_(vertices) {}

    size_t size() const { return size_; }
    /// Valid until that vertex's page is next written.
    RowView operator[](VertexId vertex) const {
        const WeightPage& page = pages[vertex / kPageSize];
        const size_t row = vertex % kPageSize;
        return {page.slots.data() + row * page.stride, page.counts[row]};
    }
    /// Returns false, and leaves the page shared, if the row is already so. `row` must not point into this.
    bool set(VertexId vertex, RowView row);
    /// The vertices whose rows are not bit for bit those of `other`.
    std::vector<VertexId> differingFrom(const Weights& other) const;
    /// Those whose rows are not empty.
    std::vector<VertexId> weighted() const;
    bool sameValuesAs(const Weights& other) const;
    /// Becomes a snapshot of `newer`, and returns the pages that differed.
    std::vector<uint32_t> catchUp(const Weights& newer) {
        size_ = newer.size_;
        return pages.catchUp(newer.pages);
    }
    /// True if no page has been written since one was copied from the other.
    bool operator==(const Weights& other) const { return pages == other.pages; }

    Pages<WeightPage> pages;

private:
    size_t size_ = 0;
};

/// countVerticesByBone(), kept up to date at the cost of what has changed.
class BoneUsage {
public:
    std::span<const uint32_t> of(const Weights& weights, size_t bones);

private:
    Weights counted_;
    std::vector<uint32_t> counts_;
};

/// For each bone, how many vertices have weight on it.
std::vector<uint32_t> countVerticesByBone(const Weights& weights, size_t bones);

}  // namespace sinew
