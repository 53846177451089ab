#include "core/select/surface_walker.h"

namespace sinew {
namespace {

/// The distance to `c` from a source that is `toA` from `a` and `toB` from `b`, with the source laid flat
/// on the far side of that edge. Exact on a plane, so the brush is round whatever the edges do.
/// Infinite if the straight way does not pass between `a` and `b`.
float acrossEdge(glm::vec3 a, glm::vec3 b, glm::vec3 c, float toA, float toB) {
    const glm::vec3 edge = b - a;
    const float lengthSquared = glm::dot(edge, edge);
    const float inverse = 1 / lengthSquared;
    // x runs from 0 at a to 1 at b, and y is in the same unit.
    const float sourceX = 0.5f + 0.5f * (toA * toA - toB * toB) * inverse;
    const float sourceYSquared = toA * toA * inverse - sourceX * sourceX;
    if (!(sourceYSquared >= 0)) return kInfinity;
    const float x = glm::dot(c - a, edge) * inverse;
    const float y = std::sqrt(std::max(0.0f, glm::dot(c - a, c - a) * inverse - x * x));
    const float sourceY = std::sqrt(sourceYSquared);
    const float height = y + sourceY;
    const float crossing = sourceX * y + x * sourceY;
    if (!(crossing >= 0 && crossing <= height)) return kInfinity;
    return std::sqrt(((x - sourceX) * (x - sourceX) + height * height) * lengthSquared);
}

}  // namespace

SurfaceWalker::SurfaceWalker(const Surface& surface, const Topology& topology, const Selection& selection)
    : surface_(surface),
      topology_(topology),
      selection_(selection),
      distances_(surface.vertexCount(), kInfinity),
      settled_(surface.vertexCount()) {}

void SurfaceWalker::offer(VertexId point, float distance) {
    float& known = distances_[point];
    // A settled point is reopened only for a real gain, which obtuse triangles do bring.
    if (!(distance < known * (settled_[point] != 0 ? 0.995f : 0.9999f))) return;
    if (known == kInfinity) touched_.push_back(point);
    known = distance;
    front_.emplace_back(distance, point);
    std::ranges::push_heap(front_, std::greater());
}

// Fast marching (Kimmel and Sethian, 1998) with a point source.
template <typename Position>
std::vector<PointDistance> SurfaceWalker::march(Position position, float radius, float limit) {
    while (!front_.empty() && front_.front().first <= limit) {
        const auto [distance, point] = front_.front();
        std::ranges::pop_heap(front_, std::greater());
        front_.pop_back();
        if (distance != distances_[point]) continue;
        settled_[point] = 1;
        const glm::vec3 here = position(point);
        const auto advance = [&, toHere = distance](VertexId to, VertexId beside) {
            if (distances_[to] <= toHere) return;
            const glm::vec3 there = position(to);
            const float straight = distances_[beside] < kInfinity
                                       ? acrossEdge(here, position(beside), there, toHere, distances_[beside])
                                       : kInfinity;
            offer(to, std::min(straight, toHere + glm::distance(here, there)));
        };
        for (const uint32_t triangle : topology_.trianglesAt[point]) {
            if (!selection_.shows(surface_.triangles[triangle])) continue;
            const auto [a, b, c] = topology_.pointsOf(surface_.triangles[triangle]);
            const VertexId first = a == point ? b : a;
            const VertexId second = c == point ? b : c;
            advance(first, second);
            advance(second, first);
        }
    }
    std::vector<PointDistance> reached;
    reached.reserve(touched_.size());
    for (const VertexId point : touched_) {
        if (distances_[point] < radius) reached.push_back({point, distances_[point]});
        distances_[point] = kInfinity;
        settled_[point] = 0;
    }
    touched_.clear();
    front_.clear();
    return reached;
}

std::vector<PointDistance> SurfaceWalker::around(const PosedSurface& posed, const SurfaceHit& start, float radius) {
    const auto position = [&](VertexId point) { return posed.position(point, start.instance); };
    // On a coarse mesh the nearest vertex may lie beyond a triangle whose own corners are all out of reach,
    // so the neighbouring triangles start with straight distances too.
    const Triangle points = topology_.pointsOf(surface_.triangles[start.triangle]);
    float farthest = 0;
    for (int side = 0; side < 3; ++side) {
        const VertexId a = points[side];
        const VertexId b = points[(side + 1) % 3];
        const float toA = glm::distance(position(a), start.position);
        const float toB = glm::distance(position(b), start.position);
        offer(a, toA);
        farthest = std::max(farthest, toA);
        for (const uint32_t triangle : topology_.trianglesAt[a]) {
            const Triangle other = topology_.pointsOf(surface_.triangles[triangle]);
            if (triangle == start.triangle || std::ranges::count(other, b) == 0 || a == b) continue;
            if (!selection_.shows(surface_.triangles[triangle])) continue;
            const VertexId opposite = other[0] ^ other[1] ^ other[2] ^ a ^ b;
            offer(opposite, acrossEdge(position(a), position(b), position(opposite), toA, toB));
        }
    }
    return march(position, radius, radius + farthest);
}

std::vector<PointDistance> SurfaceWalker::around(std::span<const glm::vec3> positions, std::span<const VertexId> starts,
                                                 float radius) {
    for (const VertexId vertex : starts) offer(topology_.pointOf[vertex], 0);
    return march([&](VertexId point) { return positions[point]; }, radius, radius);
}

}  // namespace sinew
