#include "core/select/surface_walker.h"

namespace sinew {
namespace {

/// The distance to `c` from a source that is `toA` from `a` and `toB` from `b`, with the source laid flat
/// on the far side of that edge. Exact on a plane, so the brush is round whatever the edges do.
/// Infinite if the straight way does not pass between `a` and `b`.
inline float acrossEdge(glm::vec3 a, glm::vec3 b, glm::vec3 c, float toA, float toB) {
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
      settled_(surface.vertexCount()),
      bins_(512) {}

void SurfaceWalker::begin(float limit) {
    binsPerMetre_ = float(bins_.size() - 1) / limit;
    bin_ = 0;
}

inline void SurfaceWalker::offer(VertexId point, float distance) {
    float& known = distances_[point];
    // A settled point is reopened only for a real gain, which obtuse triangles do bring.
    if (!(distance < known * (settled_[point] != 0 ? 0.995f : 1.0f))) return;
    if (known == kInfinity) touched_.push_back(point);
    const float bin = distance * binsPerMetre_;
    const bool waitsThere = settled_[point] == 0 && known * binsPerMetre_ < float(int(std::min(bin, 1e6f)) + 1);
    known = distance;
    settled_[point] = 0;
    if (bin < float(bins_.size()) && !waitsThere) bins_[std::max(size_t(int(bin)), bin_)].push_back(point);
}

template <typename Position>
void SurfaceWalker::advanceFrom(VertexId point, Position position) {
    const glm::vec3 here = position(point);
    const float toHere = distances_[point];
    for (const uint32_t triangle : topology_.trianglesAt[point]) {
        const auto [a, b, c] = topology_.pointsOf(surface_.triangles[triangle]);
        const VertexId first = a == point ? b : a;
        const VertexId second = c == point ? b : c;
        const VertexId further = distances_[first] < distances_[second] ? second : first;
        const VertexId nearer = first ^ second ^ further;
        if (distances_[further] <= toHere || !selection_.shows(surface_.triangles[triangle])) continue;

        const glm::vec3 atNear = position(nearer);
        const glm::vec3 atFar = position(further);
        const bool nearIsKnown = settled_[nearer] != 0;
        if (!nearIsKnown) offer(nearer, toHere + glm::distance(here, atNear));
        // An obtuse corner can be settled before both of the others are, so it cannot wait for that.
        const bool crosses = nearIsKnown || glm::dot(here - atFar, atNear - atFar) < 0;
        const float straight = crosses ? acrossEdge(here, atNear, atFar, toHere, distances_[nearer]) : kInfinity;
        offer(further, straight < kInfinity ? straight : toHere + glm::distance(here, atFar));
        if (!nearIsKnown && glm::dot(here - atNear, atFar - atNear) < 0)
            offer(nearer, acrossEdge(here, atFar, atNear, toHere, distances_[further]));
    }
}

// Fast marching (Kimmel and Sethian, 1998) with a point source.
template <typename Position>
std::vector<PointDistance> SurfaceWalker::march(Position position, float radius) {
    for (; bin_ < bins_.size(); ++bin_) {
        std::vector<VertexId>& waiting = bins_[bin_];
        for (size_t next = 0; next < waiting.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
            if (std::exchange(settled_[waiting[next]], 1) == 0) advanceFrom(waiting[next], position);
        }
        waiting.clear();
    }

    std::vector<PointDistance> reached;
    reached.reserve(touched_.size());
    for (const VertexId point : touched_) {
        if (distances_[point] < radius) reached.push_back({point, distances_[point]});
        distances_[point] = kInfinity;
        settled_[point] = 0;
    }
    touched_.clear();

    return reached;
}

std::vector<PointDistance> SurfaceWalker::around(const PosedSurface& posed, const SurfaceHit& start, float radius) {
    const auto position = [&](VertexId point) { return posed.position(point, start.instance); };
    // On a coarse mesh the nearest vertex may lie beyond a triangle whose own corners are all out of reach,
    // so the neighbouring triangles start with straight distances too.
    const Triangle points = topology_.pointsOf(surface_.triangles[start.triangle]);
    const auto distanceTo = [&](VertexId point) { return glm::distance(position(point), start.position); };
    begin(radius + std::max({distanceTo(points[0]), distanceTo(points[1]), distanceTo(points[2])}));
    for (int side = 0; side < 3; ++side) {
        const VertexId a = points[side];
        const VertexId b = points[(side + 1) % 3];
        const float toA = distanceTo(a);
        const float toB = distanceTo(b);
        offer(a, toA);

        for (const uint32_t triangle : topology_.trianglesAt[a]) {
            const Triangle other = topology_.pointsOf(surface_.triangles[triangle]);
            if (triangle == start.triangle || std::ranges::count(other, b) == 0 || a == b) continue;
            if (!selection_.shows(surface_.triangles[triangle])) continue;
            const VertexId opposite = other[0] ^ other[1] ^ other[2] ^ a ^ b;
            offer(opposite, acrossEdge(position(a), position(b), position(opposite), toA, toB));
        }
    }
    return march(position, radius);
}

std::vector<PointDistance> SurfaceWalker::around(std::span<const glm::vec3> positions, std::span<const VertexId> starts,
                                                 float radius) {
    begin(radius);
    for (const VertexId vertex : starts) offer(topology_.pointOf[vertex], 0);
    return march([&](VertexId point) { return positions[point]; }, radius);
}

}  // namespace sinew
