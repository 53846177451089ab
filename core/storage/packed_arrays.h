#pragma once

#include "core/base/json.h"
#include "core/storage/work.h"

namespace sinew {

// One mesh's part of an array, as base64 in JSON. Numbers in the JSON count from the start of `mesh`. A pack
// function gives null where there is nothing to keep, and an unpack function throws Error for damage.

Json packVertices(std::span<const VertexId> sorted, Range mesh);
void unpackVertices(const Json& json, Range mesh, std::vector<VertexId>& vertices);

Json packRows(const Weights& rows, Range mesh);
void unpackRows(const Json& json, Range mesh, size_t bones, Weights& rows);

Json packValues(const VertexValues& values, Range mesh);
void unpackValues(const Json& json, Range mesh, VertexValues& values);

Json packShape(const Work::Mesh& mesh);
void unpackShape(const Json& json, Work::Mesh& mesh);

}  // namespace sinew
