#include "core/select/geodesic_distance.h"

#include <tuple>

namespace sinew {
namespace {

/// A triangle abc by its squared sides, and the distances of a and b from the source.
struct Crossing {
    float ab;
    float ac;
    float bc;
    float toA;
    float toB;
};

inline Crossing crossingOf(glm::vec3 a, glm::vec3 b, glm::vec3 c, float toA, float toB) {
    return {glm::dot(b - a, b - a), glm::dot(c - a, c - a), glm::dot(c - b, c - b), toA, toB};
}

/// The distance to c by way of the edge ab, with the source laid flat on the far side of it. Exact on a plane, so
/// the brush is round whatever the edges do. It has no branch, so that a loop of it is vectorized.
inline float acrossEdge(Crossing at) {
    const auto atLeastZero = [](float value) { return 0.5f * (value + std::abs(value)); };
    // x runs from a to b.
    const float length = std::sqrt(at.ab) + 1e-15f;
    const float half = 0.5f / length;
    const float byEdge = at.toA + length;
    const float toB = at.toB < byEdge ? at.toB : byEdge;
    const float sourceX = (at.ab + (at.toA - toB) * (at.toA + toB)) * half;
    const float sourceY = std::sqrt(atLeastZero((at.toA - sourceX) * (at.toA + sourceX)));
    const float x = (at.ab + at.ac - at.bc) * half;
    const float y = std::sqrt(atLeastZero(at.ac - x * x));
    const float straight = atLeastZero((sourceX * y + x * sourceY) / (y + sourceY + 1e-15f));
    const float through = straight - atLeastZero(straight - length);
    return std::sqrt((through - sourceX) * (through - sourceX) + sourceY * sourceY) +
           std::sqrt((through - x) * (through - x) + y * y);
}

}  // namespace

GeodesicDistance::GeodesicDistance(const Surface& surface, const Topology& topology, const Selection& selection)
    : surface_(surface),
      topology_(topology),
      selection_(selection),
      distances_(surface.vertexCount(), kInfinity),
      settled_(surface.vertexCount()),
      bins_(256) {}

void GeodesicDistance::begin(float limit) {
    binsPerMetre_ = float(bins_.size() - 1) / limit;
    bin_ = 0;
}

inline void GeodesicDistance::offer(VertexId point, float distance) {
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

// Whether a step is needed cannot be foretold, so each is written and only then counted, or not.
void GeodesicDistance::collectSteps(std::span<const VertexId> points) {
    size_t most = 0;
    for (const VertexId point : points) most += 2 * topology_.trianglesAt[point].size();
    steps_.resize(most + 1);
    size_t count = 0;
    for (const VertexId point : points) {
        if (std::exchange(settled_[point], 1) != 0) continue;
        const float toHere = distances_[point];
        for (const uint32_t triangle : topology_.trianglesAt[point]) {
            if (!selection_.shows(surface_.triangles[triangle])) continue;
            const auto [a, b, c] = topology_.pointsOf(surface_.triangles[triangle]);
            const VertexId first = a ^ ((a ^ b) * VertexId(a == point));
            const VertexId second = a ^ b ^ c ^ point ^ first;
            steps_[count] = {point, second, first};
            count += size_t(distances_[first] > toHere);
            steps_[count] = {point, first, second};
            count += size_t(distances_[second] > toHere);
        }
    }
    steps_.resize(count);
}

template <typename Position>
void GeodesicDistance::takeSteps(Position position) {
    constexpr size_t kBatch = 32;
    std::array<std::array<float, kBatch>, 5> sides{};
    std::array<float, kBatch> found{};
    std::array<uint8_t, kBatch + 1> gains{};
    for (size_t first = 0; first < steps_.size(); first += kBatch) {
        const auto batch = std::span(steps_).subspan(first, std::min(kBatch, steps_.size() - first));
        for (size_t i = 0; i < batch.size(); ++i) {
            const auto [a, b, c] = batch[i];
            const auto [ab, ac, bc, toA, toB] =
                crossingOf(position(a), position(b), position(c), distances_[a], distances_[b]);
            std::tie(sides[0][i], sides[1][i], sides[2][i], sides[3][i], sides[4][i]) =
                std::tuple(ab, ac, bc, toA, toB);
        }
        for (size_t i = 0; i < kBatch; ++i)
            found[i] = acrossEdge({sides[0][i], sides[1][i], sides[2][i], sides[3][i], sides[4][i]});
        size_t count = 0;
        for (size_t i = 0; i < batch.size(); ++i) {
            gains[count] = uint8_t(i);
            count += size_t(found[i] < 0.9999f * distances_[batch[i][2]]);
        }
        for (const uint8_t i : std::span(gains).first(count)) offer(batch[i][2], found[i]);
    }
}

// Fast marching (Kimmel and Sethian, 1998) with a point source.
template <typename Position>
std::vector<PointDistance> GeodesicDistance::march(Position position, float radius) {
    for (; bin_ < bins_.size(); ++bin_) {
        std::vector<VertexId>& waiting = bins_[bin_];
        while (!waiting.empty()) {
            collectSteps(waiting);
            waiting.clear();
            takeSteps(position);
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

    return reached;
}

std::vector<PointDistance> GeodesicDistance::around(const PosedSurface& posed, const SurfaceHit& start, float radius) {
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
            if (triangle == start.triangle || !std::ranges::contains(other, b) || a == b) continue;
            if (!selection_.shows(surface_.triangles[triangle])) continue;
            const VertexId opposite = other[0] ^ other[1] ^ other[2] ^ a ^ b;
            offer(opposite, acrossEdge(crossingOf(position(a), position(b), position(opposite), toA, toB)));
        }
    }
    return march(position, radius);
}

std::vector<PointDistance> GeodesicDistance::around(std::span<const glm::vec3> positions,
                                                    std::span<const VertexId> starts, float radius) {
    begin(radius);
    for (const VertexId vertex : starts) offer(topology_.pointOf[vertex], 0);
    return march([&](VertexId point) { return positions[point]; }, radius);
}

}  // namespace sinew
