#include "core/rig/topology.h"

#include "core/base/parallel.h"

namespace sinew {
namespace {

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

bool Topology::isOpenEdge(const Surface& surface, VertexId point, VertexId neighbour) const {
    return std::ranges::count_if(trianglesAt[point], [&](uint32_t triangle) {
               return std::ranges::contains(pointsOf(surface.triangles[triangle]), neighbour);
           }) < 2;
}

bool Topology::onOpenBorder(const Surface& surface, VertexId point) const {
    return std::ranges::any_of(neighbours[point], [&](VertexId other) { return isOpenEdge(surface, point, other); });
}

Topology buildTopology(const Surface& surface, std::vector<VertexId> pointOf) {
    Topology topology{.pointOf = std::move(pointOf), .nextCopy = std::vector<VertexId>(surface.vertexCount())};
    for (VertexId vertex = 0; vertex < surface.vertexCount(); ++vertex) {
        topology.nextCopy[vertex] = vertex;
        std::swap(topology.nextCopy[vertex], topology.nextCopy[topology.pointOf[vertex]]);
    }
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
