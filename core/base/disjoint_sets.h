#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace sinew {

/// Union-find over the numbers below a count. A set goes by its lowest member.
class DisjointSets {
public:
    explicit DisjointSets(size_t count) : parents_(count) { std::ranges::iota(parents_, 0); }

    uint32_t find(uint32_t member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }
    void join(uint32_t a, uint32_t b) {
        a = find(a);
        b = find(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

private:
    std::vector<uint32_t> parents_;
};

}  // namespace sinew
