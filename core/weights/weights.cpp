#include "core/weights/weights.h"

#include <cmath>
#include <mutex>

#include "core/base/parallel.h"

namespace sinew {
namespace {

void widen(WeightPage& page, uint32_t stride) {
    std::vector<Influence> slots(size_t(stride) * kPageSize);
    for (size_t row = 0; row < kPageSize; ++row) {
        std::copy_n(page.slots.data() + row * page.stride, page.counts[row], slots.data() + row * stride);
    }
    page.slots = std::move(slots);
    page.stride = stride;
}

}  // namespace

float largestDifference(RowView a, RowView b) {
    float largest = 0;
    forEachOfEither(a, b, [&](BoneId, float inA, float inB) { largest = std::max(largest, std::abs(inA - inB)); });
    return largest;
}

bool Weights::set(VertexId vertex, RowView row) {
    if (std::ranges::equal((*this)[vertex], row)) return false;
    WeightPage& page = pages.edit(vertex / kPageSize);
    if (row.size() > page.stride) widen(page, uint32_t(row.size() + 1) & ~1U);
    Influence* slots = page.slots.data() + size_t(vertex % kPageSize) * page.stride;
    for (size_t slot = 0; slot < page.stride; ++slot) slots[slot] = slot < row.size() ? row[slot] : Influence{};
    page.counts[vertex % kPageSize] = uint16_t(row.size());
    return true;
}

std::vector<VertexId> Weights::differingFrom(const Weights& other) const {
    std::vector<VertexId> differing;
    for (uint32_t page = 0; page < pages.size(); ++page) {
        if (pages.sharesPage(other.pages, page)) continue;
        for (VertexId vertex = page * kPageSize; vertex < (page + 1) * kPageSize; ++vertex) {
            if (!std::ranges::equal((*this)[vertex], other[vertex])) differing.push_back(vertex);
        }
    }
    return differing;
}

std::vector<VertexId> Weights::weighted() const {
    std::vector<VertexId> found;
    for (uint32_t page = 0; page < pages.size(); ++page) {
        for (uint32_t row = 0; pages[page].stride > 0 && row < kPageSize; ++row) {
            if (pages[page].counts[row] > 0) found.emplace_back(page * kPageSize + row);
        }
    }
    return found;
}

bool Weights::sameValuesAs(const Weights& other) const {
    for (uint32_t page = 0; page < pages.size(); ++page) {
        if (pages.sharesPage(other.pages, page)) continue;
        for (VertexId vertex = page * kPageSize; vertex < (page + 1) * kPageSize; ++vertex) {
            if (!std::ranges::equal((*this)[vertex], other[vertex])) return false;
        }
    }
    return true;
}

std::span<const uint32_t> BoneUsage::of(const Weights& weights, size_t bones) {
    if (counts_.size() != bones || counted_.size() != weights.size()) {
        counts_ = countVerticesByBone(counted_ = weights, bones);
        return counts_;
    }
    for (size_t page = 0; page < weights.pages.size(); ++page) {
        if (weights.pages.sharesPage(counted_.pages, page)) continue;
        for (const auto& [bone, weight] : counted_.pages[page].slots) counts_[bone] -= weight > 0 ? 1 : 0;
        for (const auto& [bone, weight] : weights.pages[page].slots) counts_[bone] += weight > 0 ? 1 : 0;
    }
    counted_.catchUp(weights);
    return counts_;
}

std::vector<uint32_t> countVerticesByBone(const Weights& weights, size_t bones) {
    std::vector<uint32_t> total(bones);
    std::mutex mutex;
    parallelRanges(weights.pages.size(), 256, [&](size_t begin, size_t end) {
        std::vector<uint32_t> counts(bones);
        for (size_t page = begin; page < end; ++page) {
            for (const auto& [bone, weight] : weights.pages[page].slots) {
                if (weight > 0) ++counts[bone];
            }
        }
        const std::scoped_lock lock(mutex);
        for (size_t bone = 0; bone < bones; ++bone) total[bone] += counts[bone];
    });
    return total;
}

}  // namespace sinew
