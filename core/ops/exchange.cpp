#include "core/base/phrase.h"
#include "core/exchange/weight_table.h"
#include "core/ops/bone_map.h"
#include "core/ops/catalogue.h"
#include "core/ops/whole_rows.h"

namespace sinew {
namespace {

Report exportWeights(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Path path = pathFromUtf8(arguments.text("file"));
    const WeightTable table = weightTableOf(state);
    return {
        phrase("The weights of %1 go to %2", counted(table.parts.size(), "mesh", "meshes"), utf8Of(path.filename())),
        {},
        {{path, writeWeightTable(table, path)}}};
}

uint32_t meshFor(const State& state, const WeightTable& table, const WeightTable::Part& part) {
    const std::vector<std::string> names = namesOf(state.skeleton->instances);
    // Maya calls the shape of "Body" "BodyShape", and that of "pCube1" "pCubeShape1".
    std::string name = part.name;
    if (const size_t at = name.rfind("Shape"); at != std::string::npos && !std::ranges::contains(names, name))
        name.erase(at, 5);
    const bool onlyOne = table.parts.size() == 1 && state.surface().meshes.size() == 1;
    const uint32_t mesh = onlyOne ? 0 : state.skeleton->instances[indexOfName(names, name, "mesh")].mesh;
    const uint32_t count = state.surface().meshes[mesh].vertices.size();
    const bool inRange =
        std::ranges::all_of(part.entries, [&](const WeightTable::Entry& entry) { return entry.vertex < count; });
    if (!inRange || part.vertexCount.value_or(count) != count) {
        throw Error(phrase("the weights for %1 are not for a mesh of %2. If the model has changed, use transfer.",
                           inQuotes(part.name), countedVertices(count)));
    }
    return mesh;
}

Report importWeights(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const WeightTable table = readWeightTable(pathFromUtf8(arguments.text("file")));
    const std::vector<BoneId> bones = matchBones(table.bones, state, arguments);
    std::vector<std::string> missing;
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        if (bones[bone] == kNone) missing.push_back(table.bones[bone]);
    }
    if (!missing.empty())
        throw Error(phrase("no bone here matches %1. Map them with rename and to.", someNames(missing)));
    if (table.bones.empty()) throw Error(phrase("the file has no weights"));

    std::vector<Row> rows(state.weights.size());
    for (const WeightTable::Part& part : table.parts) {
        const uint32_t mesh = meshFor(state, table, part);
        if (!state.skeleton->instances[mesh].skinned())
            throw Error(phrase("%1 has no skin. Bind it first.", inQuotes(state.skeleton->instances[mesh].name)));

        for (const auto& [vertex, bone, weight] : part.entries) {
            float& stored = weightOf(rows[state.surface().vertexOf(mesh, vertex)], bones[bone]);
            const bool mergesBones = std::ranges::count(bones, bones[bone]) > 1;
            if (stored > 0 && stored != weight && !mergesBones) {
                throw Error(phrase("it gives vertex %1 of %2 two weights for %3", std::to_string(vertex),
                                   inQuotes(part.name), inQuotes(table.bones[bone])));
            }
            stored = mergesBones ? stored + weight : weight;
        }
    }

    const std::vector<WeightedPoint> points = state.reached();
    return Report::of(proposeRows(state, points, NewJoints::Allowed, [&](size_t index, RowView own, Row& proposal) {
        // Copies stay equal. Where the file tells them apart, the one that it changes most has its way.
        float furthest = 1e-6f;
        state.topology->forEachCopy(points[index].point, [&](VertexId copy) {
            Row row = rows[copy];
            dropZeros(row);
            const float change =
                row.empty() ? 0 : largestDifference(state.rules.sharesOf(row), state.rules.sharesOf(own));
            if (change <= furthest) return;
            furthest = change;
            proposal = std::move(row);
        });
    }));
}

}  // namespace

Operations exchangeOperations() {
    Parameter read =
        Parameter::of(Parameter::Type::Path, "file", "Sinew's .json, a .csv, or Maya's deformerWeights .xml")
            .required();
    read.choices = {"*.json", "*.csv", "*.xml"};
    Parameter written = read;
    written.isWritten = true;
    return {
        {"export-weights",
         "Write the shares of all skinned meshes to a file of their own.",
         {written},
         exportWeights,
         {{"File", "Export Weights…", "file=?", "", true}}},
        {"import-weights",
         "Read weights by vertex number. Vertices that the file does not list keep theirs.",
         withRenaming({read}),
         importWeights,
         {{"File", "Import Weights…", "file=?", ""}}},
    };
}

}  // namespace sinew
