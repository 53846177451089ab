#include "core/storage/packed_arrays.h"

#include <meshoptimizer.h>

#include "core/base/bytes.h"
#include "core/base/files.h"
#include "core/base/limits.h"

namespace sinew {
namespace {

template <typename T>
std::string packed(const std::vector<T>& values) {
    return toBase64(bytesOf(values));
}

template <typename T>
std::vector<T> unpacked(const Json& text) {
    return valuesOf<T>(fromBase64(text.get_ref<const std::string&>()));
}

void requireSound(bool sound) {
    if (!sound) throw Error(phrase("its weights, masks or shapes are damaged"));
}

std::vector<VertexId> verticesIn(const Json& text, Range mesh) {
    std::vector<VertexId> vertices;
    for (const uint32_t number : unpacked<uint32_t>(text)) {
        if (number >= mesh.size()) throw Error(phrase("a vertex number is out of range"));
        vertices.emplace_back(mesh.begin + number);
    }
    return vertices;
}

}  // namespace

Json packVertices(std::span<const VertexId> sorted, Range mesh) {
    std::vector<uint32_t> numbers;
    for (auto at = std::ranges::lower_bound(sorted, VertexId(mesh.begin)); at != sorted.end() && *at < mesh.end; ++at)
        numbers.push_back(*at - mesh.begin);
    return numbers.empty() ? Json() : Json(packed(numbers));
}

void unpackVertices(const Json& json, Range mesh, std::vector<VertexId>& vertices) {
    if (json.is_null()) return;
    std::vector<VertexId> more = verticesIn(json, mesh);
    std::ranges::sort(more);
    vertices.append_range(more);
}

Json packRows(const Weights& rows, Range mesh) {
    std::vector<uint32_t> numbers;
    std::vector<uint32_t> counts;
    std::vector<Influence> influences;
    for (VertexId vertex = mesh.begin; vertex < mesh.end; ++vertex) {
        const RowView row = rows[vertex];
        if (row.empty()) continue;
        numbers.push_back(vertex - mesh.begin);
        counts.push_back(uint32_t(row.size()));
        influences.append_range(row);
    }
    if (numbers.empty()) return {};
    return {{"vertices", packed(numbers)}, {"counts", packed(counts)}, {"weights", packed(influences)}};
}

void unpackRows(const Json& json, Range mesh, size_t bones, Weights& rows) {
    if (json.is_null()) return;
    const std::vector<VertexId> vertices = verticesIn(json.at("vertices"), mesh);
    const auto counts = unpacked<uint32_t>(json.at("counts"));
    const auto influences = unpacked<Influence>(json.at("weights"));
    requireSound(counts.size() == vertices.size());
    RowView rest = influences;
    Row row;
    for (size_t i = 0; i < vertices.size(); ++i) {
        requireSound(counts[i] <= rest.size() && counts[i] <= 2 * kMaxInfluences);
        row.clear();
        for (const auto& [bone, weight] : std::exchange(rest, rest.subspan(counts[i])).first(counts[i])) {
            requireSound(bone < bones && weight > 0 && weight <= 1);
            weightOf(row, bone) = weight;
        }
        rows.set(vertices[i], row);
    }
}

Json packValues(const VertexValues& values, Range mesh) {
    std::vector<uint32_t> numbers;
    std::vector<float> kept;
    for (VertexId vertex = mesh.begin; vertex < mesh.end; ++vertex) {
        if (values[vertex] == 0) continue;
        numbers.push_back(vertex - mesh.begin);
        kept.push_back(values[vertex]);
    }
    if (numbers.empty()) return {};
    return {{"vertices", packed(numbers)}, {"values", packed(kept)}};
}

void unpackValues(const Json& json, Range mesh, VertexValues& values) {
    if (json.is_null()) return;
    const std::vector<VertexId> vertices = verticesIn(json.at("vertices"), mesh);
    const auto kept = unpacked<float>(json.at("values"));
    requireSound(kept.size() == vertices.size());
    for (size_t i = 0; i < kept.size(); ++i) {
        requireSound(kept[i] >= 0 && kept[i] <= 1);
        values.set(vertices[i], kept[i]);
    }
}

Json packShape(const Work::Mesh& mesh) {
    if (mesh.positions.empty()) return {};
    const size_t corners = 3 * mesh.triangles.size();
    std::vector<unsigned char> triangles(meshopt_encodeIndexBufferBound(corners, mesh.positions.size()));
    triangles.resize(meshopt_encodeIndexBuffer(triangles.data(), triangles.size(),
                                               reinterpret_cast<const uint32_t*>(mesh.triangles.data()), corners));
    return {{"positions", packed(mesh.positions)},
            {"triangleCount", mesh.triangles.size()},
            {"triangles", packed(triangles)}};
}

void unpackShape(const Json& json, Work::Mesh& mesh) {
    if (json.is_null()) return;
    mesh.positions = unpacked<glm::vec3>(json.at("positions"));
    const auto triangles = unpacked<unsigned char>(json.at("triangles"));
    const size_t count = countOf(json, "triangleCount");
    // A triangle takes at least a byte.
    requireSound(mesh.positions.size() == mesh.vertices.size() && count <= triangles.size());
    mesh.triangles.resize(count);
    requireSound(meshopt_decodeIndexBuffer(mesh.triangles.data(), 3 * count, sizeof(uint32_t), triangles.data(),
                                           triangles.size()) == 0);
    for (const Triangle& triangle : mesh.triangles) requireSound(std::ranges::max(triangle) < mesh.positions.size());
    for (const glm::vec3& position : mesh.positions) requireSound(glm::length(position) < 2 * kLargestCoordinate);
}

}  // namespace sinew
