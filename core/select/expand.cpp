#include "core/select/expand.h"

#include <set>

#include "core/select/geodesic_distance.h"

namespace sinew {
namespace {

using PointFlags = std::vector<uint8_t>;

PointFlags selectedPoints(const Expander& from) {
    PointFlags flags(from.surface.vertexCount());
    for (const VertexId vertex : from.selection.selected()) flags[from.topology.pointOf[vertex]] = 1;
    return flags;
}

std::vector<VertexId> verticesOf(const Topology& topology, const PointFlags& flags) {
    std::vector<VertexId> vertices;
    for (VertexId vertex = 0; vertex < flags.size(); ++vertex) {
        if (flags[topology.pointOf[vertex]] != 0) vertices.push_back(vertex);
    }
    return vertices;
}

/// Gives `value` to every point of each shown polygon that has one with it.
std::vector<VertexId> spreadOverPolygons(const Expander& from, uint8_t value) {
    const PointFlags before = selectedPoints(from);
    PointFlags after = before;
    for (size_t index = 0; index < from.surface.polygons.size(); ++index) {
        const auto polygon = from.surface.polygons[index];
        const auto hasValue = [&](VertexId vertex) { return before[from.topology.pointOf[vertex]] == value; };
        const auto isHidden = [&](VertexId vertex) { return from.selection.isHidden(vertex); };
        if (std::ranges::none_of(polygon, hasValue) || std::ranges::any_of(polygon, isHidden)) continue;
        for (const VertexId vertex : polygon) after[from.topology.pointOf[vertex]] = value;
    }
    return verticesOf(from.topology, after);
}

/// The neighbours of `point` in order around it, starting with `first`. Empty unless they close a ring.
std::vector<VertexId> ringAround(const Expander& in, VertexId point, VertexId first) {
    const auto triangles = in.topology.trianglesAt[point];
    std::vector<VertexId> ring;
    uint32_t cameBy = kNone;
    VertexId at = first;
    for (size_t steps = 0; steps < triangles.size(); ++steps) {
        if (std::ranges::contains(in.topology.neighbours[point], at)) ring.push_back(at);
        const auto next = std::ranges::find_if(triangles, [&](uint32_t triangle) {
            return triangle != cameBy &&
                   std::ranges::contains(in.topology.pointsOf(in.surface.triangles[triangle]), at);
        });
        if (next == triangles.end()) return {};
        cameBy = *next;
        const auto [a, b, c] = in.topology.pointsOf(in.surface.triangles[cameBy]);
        at = a ^ b ^ c ^ point ^ at;
    }
    return at == first ? ring : std::vector<VertexId>{};
}

/// Whether an edge between triangles looks like the cut across a quad: it is the longest side of both.
bool isDiagonal(const Expander& in, VertexId point, VertexId neighbour) {
    const float length = glm::distance(in.positions[point], in.positions[neighbour]);
    return std::ranges::count_if(in.topology.trianglesAt[point], [&](uint32_t triangle) {
               const Triangle corners = in.topology.pointsOf(in.surface.triangles[triangle]);
               if (in.surface.polygonEdges[triangle] != 7 || !std::ranges::contains(corners, neighbour)) return false;
               const glm::vec3 third = in.positions[corners[0] ^ corners[1] ^ corners[2] ^ point ^ neighbour];
               return length > std::max(glm::distance(third, in.positions[point]),
                                        glm::distance(third, in.positions[neighbour]));
           }) == 2;
}

/// Where the loop that came from `previous` leaves `point`, or kNone where it ends.
VertexId continueLoop(const Expander& in, VertexId previous, VertexId point) {
    std::vector<VertexId> ring = ringAround(in, point, previous);
    const bool amongQuads = std::ranges::none_of(
        in.topology.trianglesAt[point], [&](uint32_t triangle) { return in.surface.polygonEdges[triangle] == 7; });
    if (amongQuads && !ring.empty()) return ring.size() == 4 ? ring[2] : kNone;

    // glTF keeps no quads, so they are guessed. Failing that, and on borders, a loop goes as straight as it can.
    std::erase_if(ring, [&](VertexId neighbour) { return neighbour != previous && isDiagonal(in, point, neighbour); });
    if (ring.size() == 4) return ring[2];
    glm::vec3 normal(0);
    for (const uint32_t triangle : in.topology.trianglesAt[point]) {
        const auto [a, b, c] = in.surface.triangles[triangle];
        normal += glm::cross(in.positions[b] - in.positions[a], in.positions[c] - in.positions[a]);
    }
    normal = unitOr(normal, {0, 1, 0});
    const auto heading = [&](VertexId from, VertexId to) {
        const glm::vec3 step = in.positions[to] - in.positions[from];
        return unitOr(step - normal * glm::dot(step, normal), glm::vec3(0));
    };
    constexpr float kCosineOfSharpestTurn = 0.85f;
    float straightest = kCosineOfSharpestTurn;
    VertexId next = kNone;
    for (const VertexId neighbour : in.topology.neighbours[point]) {
        const float cosine = glm::dot(heading(previous, point), heading(point, neighbour));
        if (cosine <= straightest || isDiagonal(in, point, neighbour)) continue;
        straightest = cosine;
        next = neighbour;
    }
    return next;
}

using EdgeSet = std::set<std::pair<VertexId, VertexId>>;

void walkLoop(const Expander& in, VertexId from, VertexId to, EdgeSet& walked, std::vector<VertexId>& points) {
    if (!walked.insert(std::minmax(from, to)).second) return;
    for (auto [previous, point] : {std::pair(from, to), std::pair(to, from)}) {
        do {
            points.push_back(point);
            previous = std::exchange(point, continueLoop(in, previous, point));
        } while (point != kNone && walked.insert(std::minmax(previous, point)).second);
    }
}

}  // namespace

std::vector<VertexId> Expander::grown() const { return spreadOverPolygons(*this, 1); }
std::vector<VertexId> Expander::shrunk() const { return spreadOverPolygons(*this, 0); }

std::vector<VertexId> Expander::linked() const {
    PointFlags reached = selectedPoints(*this);
    std::vector<VertexId> open = selection.selected();
    while (!open.empty()) {
        const VertexId point = topology.pointOf[open.back()];
        open.pop_back();
        for (const uint32_t triangle : topology.trianglesAt[point]) {
            if (!selection.shows(surface.triangles[triangle])) continue;
            for (const VertexId other : topology.pointsOf(surface.triangles[triangle])) {
                if (std::exchange(reached[other], 1) == 0) open.push_back(other);
            }
        }
    }
    return verticesOf(topology, reached);
}

std::vector<VertexId> Expander::loops() const {
    const PointFlags chosen = selectedPoints(*this);
    EdgeSet walked;
    std::vector<VertexId> points;
    for (VertexId point = 0; point < chosen.size(); ++point) {
        if (chosen[point] == 0) continue;
        for (const VertexId other : topology.neighbours[point]) {
            if (chosen[other] != 0) walkLoop(*this, point, other, walked, points);
        }
    }
    return withCopies(points);
}

std::vector<VertexId> Expander::loopThrough(VertexId from, VertexId to) const {
    EdgeSet walked;
    std::vector<VertexId> points;
    walkLoop(*this, from, to, walked, points);
    return withCopies(points);
}

std::vector<VertexId> Expander::withCopies(std::span<const VertexId> points) const {
    std::vector<VertexId> vertices;
    for (const VertexId point : points) topology.forEachCopy(point, [&](VertexId copy) { vertices.push_back(copy); });
    return vertices;
}

void soften(Selection& selection, const Surface& surface, const Topology& topology,
            std::span<const glm::vec3> positions) {
    selection.combine({}, SelectMode::Add);
    if (selection.softWidth <= 0 || selection.count() == 0) return;
    std::vector<VertexId> border = selection.selected();
    std::erase_if(border, [&](VertexId vertex) {
        return std::ranges::all_of(topology.neighbours[topology.pointOf[vertex]],
                                   [&](VertexId other) { return selection.isSelected(other); });
    });
    for (const auto& [point, distance] :
         GeodesicDistance(surface, topology, selection).around(positions, border, selection.softWidth)) {
        const auto strength =
            uint8_t((Selection::kFull - 1) * glm::smoothstep(0.0f, 1.0f, 1 - distance / selection.softWidth));
        topology.forEachCopy(point, [&](VertexId copy) {
            if (!selection.isSelected(copy)) selection.setStrength(copy, strength);
        });
    }
}

}  // namespace sinew
