#include "core/rig/triangulate.h"

#include <glm/geometric.hpp>

namespace sinew {

std::span<const Triangle> Triangulator::cut(std::span<const VertexId> polygon, std::span<const glm::vec3> positions) {
    static constexpr std::array<Triangle, 2> kQuad{{{0, 1, 2}, {0, 2, 3}}};
    static constexpr std::array<Triangle, 2> kDentedQuad{{{0, 1, 3}, {1, 2, 3}}};
    const auto at = [&](uint32_t corner) { return positions[polygon[corner]]; };
    const auto normalOf = [&](uint32_t a, uint32_t b, uint32_t c) { return glm::cross(at(b) - at(a), at(c) - at(a)); };
    if (polygon.size() == 3) return std::span(kQuad).first(1);
    if (polygon.size() == 4) return glm::dot(normalOf(0, 1, 2), normalOf(0, 2, 3)) >= 0 ? kQuad : kDentedQuad;

    glm::vec3 normal(0);
    for (uint32_t k = 2; k < polygon.size(); ++k) normal += normalOf(0, k - 1, k);
    const auto turnsLeft = [&](uint32_t a, uint32_t b, uint32_t c) { return glm::dot(normalOf(a, b, c), normal) > 0; };
    const auto isEar = [&](uint32_t a, uint32_t b, uint32_t c) {
        return turnsLeft(a, b, c) && std::ranges::none_of(remaining_, [&](uint32_t other) {
                   return other != a && other != b && other != c && !turnsLeft(b, a, other) &&
                          !turnsLeft(c, b, other) && !turnsLeft(a, c, other);
               });
    };

    // Ear clipping is cubic at worst. What it cannot cut, or is too large for it, becomes a fan.
    constexpr size_t kLargestClipped = 256;
    triangles_.clear();
    remaining_.resize(polygon.size());
    std::ranges::iota(remaining_, 0);
    size_t misses = polygon.size() > kLargestClipped ? polygon.size() : 0;
    for (size_t k = 0; remaining_.size() > 3 && misses < remaining_.size(); ++k) {
        const auto ahead = [&](size_t steps) { return (k + steps) % remaining_.size(); };
        const Triangle ear{remaining_[ahead(0)], remaining_[ahead(1)], remaining_[ahead(2)]};
        if (!isEar(ear[0], ear[1], ear[2])) {
            ++misses;
            continue;
        }
        triangles_.push_back(ear);
        remaining_.erase(remaining_.begin() + ptrdiff_t(ahead(1)));
        misses = 0;
    }
    for (size_t k = 2; k < remaining_.size(); ++k) {
        triangles_.push_back({remaining_[0], remaining_[k - 1], remaining_[k]});
    }
    return triangles_;
}

}  // namespace sinew
