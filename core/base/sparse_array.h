#pragma once

#include <vector>

#include "core/base/pages.h"

namespace sinew {

/// Scratch space with a value for each vertex, of which only the pages that are written cost anything.
template <typename T>
class SparseArray {
public:
    SparseArray(size_t size, T blank) : blank_(blank), starts_(pagesFor(size)), values_(kPageSize, blank) {}

    T operator[](uint32_t index) const { return values_[starts_[index / kPageSize] + index % kPageSize]; }

    /// Valid until the next call.
    T& edit(uint32_t index) {
        uint32_t& start = starts_[index / kPageSize];
        if (start == 0) {
            start = uint32_t(values_.size());
            values_.resize(values_.size() + kPageSize, blank_);
        }
        return values_[start + index % kPageSize];
    }

private:
    T blank_;
    std::vector<uint32_t> starts_;
    std::vector<T> values_;  // The first page stays blank.
};

}  // namespace sinew
