#include "core/rig/renumbering.h"

#include "core/rig/place_table.h"

namespace sinew {

bool isReordered(std::span<const glm::vec3> before, std::span<const glm::vec3> after) {
    constexpr float kSamePlace = 1e-5f;
    const Box box = boundsOf(before);
    std::vector<VertexId> moved;
    for (VertexId vertex = 0; vertex < before.size(); ++vertex) {
        if (glm::distance(before[vertex], after[vertex]) > 2 * kSamePlace * box.diagonal()) moved.push_back(vertex);
    }
    if (moved.empty()) return false;
    PlaceTable vacated(before, kSamePlace);
    for (const VertexId vertex : moved) {
        if (vacated.find(before[vertex]) == kNone) vacated.add(vertex);
    }
    const auto swapped =
        std::ranges::count_if(moved, [&](VertexId vertex) { return vacated.find(after[vertex]) != kNone; });
    return 10 * size_t(swapped) >= 9 * moved.size();
}

}  // namespace sinew
