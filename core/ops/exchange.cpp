#include "core/base/limits.h"
#include "core/base/phrase.h"
#include "core/exchange/table_match.h"
#include "core/exchange/weight_table.h"
#include "core/ops/bone_map.h"
#include "core/ops/catalogue.h"
#include "core/ops/whole_rows.h"

namespace sinew {
namespace {

Report exportWeights(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Path path = pathFromUtf8(arguments.text("file"));
    const WeightTable table = weightTableOf(state.withoutSolo());
    return {
        phrase("The weights of %1 go to %2", counted(table.parts.size(), "mesh", "meshes"), utf8Of(path.filename())),
        {},
        {{path, writeWeightTable(table, path)}}};
}

Report importWeights(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const WeightTable table = readWeightTable(pathFromUtf8(arguments.text("file")));
    Report matching;
    const std::vector<BoneId> bones = matchBones(table.bones, nullptr, state, arguments, matching);
    std::vector<std::string> missing;
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        if (bones[bone] == kNone) missing.push_back(table.bones[bone]);
    }
    if (!missing.empty())
        throw Error(phrase("no bone here matches %1. Map them with rename and to.", someNames(missing)));
    if (table.bones.empty()) throw Error(phrase("the file has no weights"));

    const auto [rows, renumbered] = placeTable(table, bones, state);
    std::vector<WeightedPoint> points = state.reached();
    std::erase_if(points, [&](const WeightedPoint& reached) {
        bool listed = false;
        state.topology->forEachCopy(reached.point, [&](VertexId copy) { listed = listed || !rows[copy].empty(); });
        return !listed;
    });
    const uint32_t oldLimit = state.rules.influenceLimit;
    for (const WeightedPoint& reached : points) {
        state.topology->forEachCopy(reached.point, [&](VertexId copy) {
            // A locked bone stays on the vertex, whether or not the file lists it.
            uint32_t count = state.rules.deformingCount(rows[copy]);
            for (const auto& [bone, weight] : rows[copy].empty() ? RowView() : state.edited()[copy])
                count += state.rules.bones[bone].locked && weightIn(rows[copy], bone) == 0 ? 1 : 0;
            requireAtMost(count, kMaxInfluences, "bones on one vertex");
            state.rules.influenceLimit = std::max(state.rules.influenceLimit, count);
        });
    }
    if (state.rules.influenceLimit > oldLimit) state.recomposite();
    Report report =
        Report::of(proposeRows(state, points, NewJoints::Allowed, [&](size_t index, RowView own, Row& proposal) {
            // Copies stay equal. Where the file tells them apart, the one that it changes most has its way.
            float furthest = 1e-6f;
            state.topology->forEachCopy(points[index].point, [&](VertexId copy) {
                const Row& row = rows[copy];
                const float change =
                    row.empty() ? 0 : largestDifference(state.rules.sharesOf(row), state.rules.sharesOf(own));
                if (change <= furthest) return;
                furthest = change;
                proposal = row;
            });
        }));
    report.files = std::move(matching.files);
    if (!renumbered.empty())
        report.summary +=
            phrase("; matched by position on %1, whose vertices are in another order", someNames(renumbered));
    if (state.rules.influenceLimit > oldLimit)
        report.summary += phrase("; the influence limit is now %1", std::to_string(state.rules.influenceLimit));
    return report;
}

}  // namespace

Operations exchangeOperations() {
    const Parameter file =
        Parameter::file("file", {"*.json", "*.csv", "*.xml"}, "Sinew's .json, a .csv, or Maya's deformerWeights .xml")
            .required();
    return {
        {"export-weights",
         "Write the shares of all skinned meshes to a file of their own.",
         {file.written()},
         exportWeights},
        {"import-weights",
         "Read weights by vertex number, or by position if the numbers have changed. Vertices that the file does not "
         "list keep theirs.",
         withRenaming({file}), importWeights, Writes::ActiveLayer},
    };
}

}  // namespace sinew
