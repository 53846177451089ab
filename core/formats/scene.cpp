#include "core/formats/scene.h"

#include <ranges>

#include "core/base/limits.h"
#include "core/base/phrase.h"

namespace sinew {

std::vector<uint32_t> parentsFirst(std::span<const uint32_t> parents) {
    requireAtMost(parents.size(), kMaxNodes, "nodes");
    const size_t top = parents.size();
    const auto children = Grouped<uint32_t>::collect(top + 1, [&](auto emit) {
        for (uint32_t item = 0; item < top; ++item) emit(parents[item] == kNone ? top : parents[item], item);
    });
    std::vector<uint32_t> order;
    std::vector<uint32_t> open(children[top].rbegin(), children[top].rend());
    while (!open.empty()) {
        const uint32_t item = order.emplace_back(open.back());
        open.pop_back();
        open.insert(open.end(), children[item].rbegin(), children[item].rend());
    }
    if (order.size() != top) throw Error(phrase("its node hierarchy has a cycle"));
    return order;
}

}  // namespace sinew
