#include "core/rig/topology.h"

#include <bit>

#include "core/base/geometry.h"
#include "core/base/parallel.h"

namespace sinew {
namespace {

/// The distinct places met so far, hashed by the grid cell that each lies in.
class PlaceTable {
public:
    explicit PlaceTable(std::span<const glm::vec3> positions)
        : positions_(positions), slots_(std::bit_ceil(2 * positions.size() + 1), kNone) {
        Box box;
        for (const glm::vec3& position : positions) box.add(position);
        tolerance_ = std::max(box.diagonal() * 1e-6f, 1e-20f);
        cellsPerMetre_ = 1 / (64 * tolerance_);
        // Off the grid by an odd amount, because models are full of round coordinates.
        origin_ = box.low - 87.3f * tolerance_;
    }

    VertexId findOrAdd(VertexId vertex) {
        const glm::vec3 position = positions_[vertex];
        const glm::uvec3 low = cellOf(position - tolerance_);
        const glm::uvec3 high = cellOf(position + tolerance_);
        for (uint32_t x = low.x; x <= high.x; ++x) {
            for (uint32_t y = low.y; y <= high.y; ++y) {
                for (uint32_t z = low.z; z <= high.z; ++z) {
                    for (size_t slot = slotOf({x, y, z}); slots_[slot] != kNone; slot = after(slot)) {
                        if (glm::distance(positions_[slots_[slot]], position) <= tolerance_) return slots_[slot];
                    }
                }
            }
        }
        size_t slot = slotOf(cellOf(position));
        while (slots_[slot] != kNone) slot = after(slot);
        return slots_[slot] = vertex;
    }

private:
    glm::uvec3 cellOf(glm::vec3 position) const { return (position - origin_) * cellsPerMetre_; }
    size_t after(size_t slot) const { return (slot + 1) & (slots_.size() - 1); }
    size_t slotOf(glm::uvec3 cell) const {
        const uint64_t key = uint64_t(cell.x) << 40 | uint64_t(cell.y) << 20 | cell.z;
        return (key * 0x9E3779B97F4A7C15ULL >> 32) & (slots_.size() - 1);
    }

    std::span<const glm::vec3> positions_;
    std::vector<VertexId> slots_;
    float tolerance_;
    float cellsPerMetre_;
    glm::vec3 origin_;
};

void weldCopies(Topology& topology, std::span<const VertexId> coincident,
                const std::function<bool(VertexId, VertexId)>& alike) {
    constexpr int kMostPointsAtOnePlace = 256;  // Keeps a collapsed mesh from taking quadratic time.
    topology.pointOf.resize(coincident.size());
    topology.nextCopy.resize(coincident.size());
    std::vector<VertexId> nextPointHere(coincident.size(), kNone);
    for (VertexId vertex = 0; vertex < coincident.size(); ++vertex) {
        VertexId point = coincident[vertex];
        for (int tries = 0; point != vertex && !alike(point, vertex); ++tries) {
            if (nextPointHere[point] == kNone && tries < kMostPointsAtOnePlace) nextPointHere[point] = vertex;
            point = nextPointHere[point] == kNone ? vertex : nextPointHere[point];
        }
        topology.pointOf[vertex] = point;
        topology.nextCopy[vertex] = vertex;
        std::swap(topology.nextCopy[vertex], topology.nextCopy[point]);
    }
}

Grouped<VertexId> findNeighbours(const Surface& surface, const Topology& topology) {
    auto result = Grouped<VertexId>::collect(surface.vertexCount(), [&](auto emit) {
        for (size_t polygon = 0; polygon < surface.polygons.size(); ++polygon) {
            VertexId previous = topology.pointOf[surface.polygons[polygon].back()];
            for (const VertexId vertex : surface.polygons[polygon]) {
                const VertexId point = topology.pointOf[vertex];
                if (point == previous) continue;
                emit(point, previous);
                emit(std::exchange(previous, point), point);
            }
        }
    });
    std::vector<VertexId> lastSeenFrom(surface.vertexCount(), kNone);
    uint32_t kept = 0;
    for (VertexId point = 0; point < result.size(); ++point) {
        const auto withRepeats = result[point];
        result.starts[point] = kept;
        for (const VertexId other : withRepeats) {
            if (std::exchange(lastSeenFrom[other], point) != point) result.items[kept++] = other;
        }
    }
    result.starts.back() = kept;
    result.items.resize(kept);
    result.items.shrink_to_fit();
    return result;
}

}  // namespace

bool Topology::onOpenBorder(const Surface& surface, VertexId point) const {
    return std::ranges::any_of(neighbours[point], [&](VertexId other) {
        return std::ranges::count_if(trianglesAt[point], [&](uint32_t triangle) {
                   return std::ranges::count(pointsOf(surface.triangles[triangle]), other) > 0;
               }) < 2;
    });
}

std::vector<VertexId> findCoincident(std::span<const glm::vec3> positions) {
    PlaceTable places(positions);
    std::vector<VertexId> first(positions.size());
    for (VertexId vertex = 0; vertex < positions.size(); ++vertex) first[vertex] = places.findOrAdd(vertex);
    return first;
}

Topology buildTopology(const Surface& surface, std::span<const VertexId> coincident,
                       const std::function<bool(VertexId, VertexId)>& alike) {
    Topology topology;
    weldCopies(topology, coincident, alike);
    const auto emitTriangles = [&](auto emit) {
        for (uint32_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
            const auto [a, b, c] = topology.pointsOf(surface.triangles[triangle]);
            if (a == b || b == c || c == a) continue;
            for (const VertexId point : {a, b, c}) emit(point, triangle);
        }
    };
    parallelBoth([&] { topology.neighbours = findNeighbours(surface, topology); },
                 [&] { topology.trianglesAt = Grouped<uint32_t>::collect(surface.vertexCount(), emitTriangles); });
    return topology;
}

}  // namespace sinew
