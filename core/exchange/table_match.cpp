#include "core/exchange/table_match.h"

#include <ranges>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/rig/place_table.h"
#include "core/rig/renumbering.h"

namespace sinew {
namespace {

using Part = WeightTable::Part;

/// True if neighbours on the mesh are neighbours by the table's positions too, as they stay when a mesh is moved,
/// scaled, sculpted or posed.
bool keepsEdges(const Surface& surface, MeshId mesh, std::span<const glm::vec3> ours,
                std::span<const glm::vec3> theirs) {
    const float ourSize = boundsOf(ours).diagonal();
    const float scale = ourSize / std::max(boundsOf(theirs).diagonal(), 1e-20f);
    const Range triangles = surface.trianglesOf(mesh);
    size_t torn = 0;
    for (const Triangle& triangle : std::span(surface.triangles).subspan(triangles.begin, triangles.size())) {
        for (int side = 0; side < 3; ++side) {
            const uint32_t a = surface.fileIndex[triangle[side]];
            const uint32_t b = surface.fileIndex[triangle[(side + 1) % 3]];
            torn += glm::distance(theirs[a], theirs[b]) * scale > 2 * glm::distance(ours[a], ours[b]) + 0.01f * ourSize
                        ? 1
                        : 0;
        }
    }
    return 100 * torn <= 3 * size_t(triangles.size());
}

/// For each of `ours`, those of `theirs` at the same place. Nothing unless each has one.
std::optional<Grouped<uint32_t>> matchPlaces(std::span<const glm::vec3> ours, std::span<const glm::vec3> theirs) {
    if (theirs.empty()) return std::nullopt;
    PlaceTable places(theirs, 2e-5f);
    for (VertexId number = 0; number < theirs.size(); ++number) {
        if (places.find(theirs[number]) == kNone) places.add(number);
    }
    const auto atPlace = Grouped<uint32_t>::collect(theirs.size(), [&](auto emit) {
        for (uint32_t number = 0; number < theirs.size(); ++number) {
            if (const VertexId first = places.find(theirs[number]); first != kNone) emit(first, number);
        }
    });
    Grouped<uint32_t> matches;
    for (const glm::vec3& position : ours) {
        const VertexId first = places.find(position);
        if (first == kNone) return std::nullopt;
        constexpr size_t kMaxCompared = 32;
        matches.items.append_range(atPlace[first] | std::views::take(kMaxCompared));
        matches.closeGroup();
    }
    return matches;
}

struct Fit {
    /// By the mesh's own numbers, the table's vertices that each may be. Empty if the numbers are the same.
    std::optional<Grouped<uint32_t>> candidates;
    bool confirmed = false;  // By positions.
};

std::optional<Fit> fitOf(const State& state, MeshId mesh, const Part& part) {
    const std::vector<glm::vec3> ours = state.surface().inFileOrder(mesh, state.surface().positions);
    const std::vector<glm::vec3> oursInWorld = state.surface().inFileOrder(mesh, state.rig->bindPositions);
    const bool sameCount =
        part.vertexCount.value_or(ours.size()) == ours.size() &&
        std::ranges::all_of(part.entries, [&](const auto& entry) { return entry.vertex < ours.size(); });
    const std::array<std::pair<std::span<const glm::vec3>, std::span<const glm::vec3>>, 2> spaces{
        {{ours, part.positions}, {oursInWorld, part.worldPositions}}};
    const bool located = !part.positions.empty() || !part.worldPositions.empty();
    if (sameCount && std::ranges::all_of(spaces, [&](const auto& space) {
            const auto [own, theirs] = space;
            return theirs.empty() || (!isReordered(theirs, own) && keepsEdges(state.surface(), mesh, own, theirs));
        })) {
        return Fit{.confirmed = located};
    }
    for (const auto& [own, theirs] : spaces) {
        if (auto matches = matchPlaces(own, theirs)) return Fit{std::move(matches), true};
    }
    return std::nullopt;
}

/// The names that a part's mesh may have, the likelier first.
std::vector<std::string> meshNamesFor(const WeightTable& table, const std::string& name) {
    // The shape of "pCube1" is "pCubeShape1".
    const size_t at = table.namesShapes ? name.rfind("Shape") : std::string::npos;
    if (at == std::string::npos) return {name};
    return {std::string(name).erase(at, 5), name};
}

std::pair<uint32_t, Fit> findMesh(const State& state, const WeightTable& table, const Part& part) {
    const std::vector<Instance>& instances = state.skeleton->instances;
    const std::vector<std::string> names = meshNamesFor(table, part.name);
    const Instance* named = nullptr;
    for (const std::string& name : names) {
        const auto found = std::ranges::find(instances, name, &Instance::name);
        if (found == instances.end()) continue;
        if (const auto fit = fitOf(state, found->mesh, part)) return {found->mesh, *fit};
        if (named == nullptr) named = &*found;
    }
    if (named != nullptr) {
        throw Error(
            phrase("the weights for %1 are for other vertices than the %2 that it has. If the model has changed, use "
                   "transfer.",
                   inQuotes(named->name), std::to_string(state.surface().meshes[named->mesh].vertices.size())));
    }
    // Under another name, a lone mesh must show in some other way that it is the same.
    if (const auto fit =
            table.parts.size() == 1 && state.surface().meshes.size() == 1 ? fitOf(state, 0, part) : std::nullopt) {
        const bool endsAlike =
            std::ranges::contains(part.entries, state.weights.size() - 1, &WeightTable::Entry::vertex);
        if (fit->confirmed || endsAlike) return {0, *fit};
    }
    indexOfName(namesOf(instances), names.front(), "mesh");
    std::unreachable();
}

std::vector<Row> rowsOf(const WeightTable& table, const Part& part, std::span<const BoneId> bones, size_t count) {
    std::vector<Row> rows(count);
    for (const auto& [vertex, bone, weight] : part.entries) {
        if (vertex >= count) throw Error(phrase("a vertex number is out of range"));
        float& stored = weightOf(rows[vertex], bones[bone]);
        const bool mergesBones = stored > 0 && std::ranges::count(bones, bones[bone]) > 1;
        if (stored > 0 && stored != weight && !mergesBones)
            throw Error(phrase("it gives vertex %1 of %2 two weights for %3", std::to_string(vertex),
                               inQuotes(part.name), inQuotes(table.bones[bone])));
        stored = mergesBones ? stored + weight : weight;
    }
    std::ranges::for_each(rows, dropZeros);
    return rows;
}

/// Closed lips have two vertices at one place. Each takes the row that is more like those of its own neighbours.
uint32_t chooseAmong(const State& state, MeshId mesh, uint32_t number, const Grouped<uint32_t>& candidates,
                     std::span<const Row> rows) {
    if (candidates[number].size() == 1) return candidates[number].front();
    const VertexId vertex = state.surface().vertexOf(mesh, number);
    Row around;
    for (const uint32_t triangle : state.topology->trianglesAt[state.topology->pointOf[vertex]]) {
        const Triangle& corners = state.surface().triangles[triangle];
        for (const VertexId corner :
             std::ranges::contains(corners, vertex) ? std::span(corners) : std::span<const uint32_t>()) {
            const auto others = candidates[state.surface().fileIndex[corner]];
            for (const uint32_t other : others) addScaled(around, rows[other], 1 / float(others.size()));
        }
    }
    normalize(around);
    // A row that the vertex has already needs no guess.
    const Row own = state.rules.sharesOf(state.weights[vertex]);
    return std::ranges::min(candidates[number], {}, [&](uint32_t candidate) {
        return std::pair(largestDifference(rows[candidate], own) > 1e-4f, largestDifference(rows[candidate], around));
    });
}

}  // namespace

PlacedTable placeTable(const WeightTable& table, std::span<const BoneId> bones, const State& state) {
    PlacedTable placed{std::vector<Row>(state.weights.size())};
    std::map<uint32_t, const Part*> taken;
    for (const Part& part : table.parts) {
        if (part.entries.empty()) continue;
        const auto [mesh, fit] = findMesh(state, table, part);
        const std::string& name = state.skeleton->instances[mesh].name;
        if (!state.skeleton->instances[mesh].skinned())
            throw Error(phrase("%1 has no skin. Bind it first.", inQuotes(name)));
        if (const auto [first, isNew] = taken.try_emplace(mesh, &part); !isNew)
            throw Error(phrase("%1 and %2 could both be the mesh %3", inQuotes(first->second->name),
                               inQuotes(part.name), inQuotes(name)));
        const uint32_t count = state.surface().meshes[mesh].vertices.size();
        const std::vector<Row> rows = rowsOf(table, part, bones, part.vertexCount.value_or(count));
        for (uint32_t number = 0; number < count; ++number)
            placed.rows[state.surface().vertexOf(mesh, number)] =
                rows[fit.candidates ? chooseAmong(state, mesh, number, *fit.candidates, rows) : number];
        if (fit.candidates) placed.renumbered.push_back(name);
    }
    return placed;
}

}  // namespace sinew
