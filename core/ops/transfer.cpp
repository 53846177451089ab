#include "core/base/parallel.h"
#include "core/base/phrase.h"
#include "core/ops/bone_map.h"
#include "core/ops/catalogue.h"
#include "core/ops/new_skins.h"
#include "core/ops/whole_rows.h"
#include "core/solve/diffusion.h"
#include "core/storage/model_file.h"

namespace sinew {
namespace {

/// The meshes that weights are taken from, with their bones mapped to ours.
class Donor {
public:
    Donor(State from, std::vector<uint32_t> meshes, std::vector<BoneId> bones)
        : from_(std::move(from)), meshes_(std::move(meshes)), bones_(std::move(bones)) {}

    /// The mesh with the same polygons as one of ours, or kNone.
    uint32_t twinOf(const State& state, uint32_t mesh, bool byCountAlone) const {
        uint32_t twin = kNone;
        for (const uint32_t candidate : meshes_) {
            if (from_.surface().meshes[candidate].vertices.size() != state.surface().meshes[mesh].vertices.size())
                continue;
            if (!byCountAlone &&
                from_.surface().numberingChecksum(candidate) != state.surface().numberingChecksum(mesh))
                continue;
            // Two eyes or two buttons have the same polygons, and only the name or the place tells them apart.
            if (from_.skeleton->instances[candidate].name == state.skeleton->instances[mesh].name) return candidate;
            const glm::vec3 offset = from_.rig->bindPositions[from_.surface().vertexOf(candidate, 0)] -
                                     state.rig->bindPositions[state.surface().vertexOf(mesh, 0)];
            if (byCountAlone || meshes_.size() == 1 || glm::length(offset) < 1e-3f * state.rig->bindBounds.diagonal())
                twin = candidate;
        }
        return twin;
    }

    void rowOf(uint32_t mesh, uint32_t fileIndex, Row& row) const {
        addMapped(from_.surface().vertexOf(mesh, fileIndex), 1, row);
    }

    struct Match {
        Row shares;
        float distance = kInfinity;
        float cosine = 0;  // Between the two normals.
    };
    Match closest(glm::vec3 position, glm::vec3 normal) const {
        const SurfacePoint nearest = tree().closest(position, normal, kInfinity);
        if (!nearest.found()) return {};
        Match match{.distance = nearest.distance};
        glm::vec3 facing(0);
        for (int k = 0; k < 3; ++k) {
            const VertexId corner = from_.surface().triangles[nearest.triangle][k];
            addMapped(corner, nearest.snapped()[k], match.shares);
            facing += (*normals_)[corner] * nearest.barycentric[k];
        }
        normalize(match.shares);
        match.cosine = glm::dot(unitOr(facing, {}), normal);
        return match;
    }

    /// Call before closest().
    void prepare() {
        std::vector<uint32_t> used;
        for (const uint32_t mesh : meshes_) {
            const Range triangles = from_.surface().trianglesOf(mesh);
            for (uint32_t triangle = triangles.begin; triangle < triangles.end; ++triangle) used.push_back(triangle);
        }
        tree_.emplace(from_.rig->bindPositions, from_.surface().triangles, std::move(used));
        normals_ = &from_.rig->bindNormals();
    }

private:
    const TriangleTree& tree() const { return tree_.value(); }

    void addMapped(VertexId vertex, float factor, Row& row) const {
        const float sum = from_.rules.deformingSum(from_.weights[vertex]);
        for (const auto& [bone, weight] : from_.weights[vertex]) {
            if (factor > 0 && from_.rules.bones[bone].deforms && bones_[bone] != kNone)
                weightOf(row, bones_[bone]) += factor * weight / sum;
        }
    }

    State from_;
    std::vector<uint32_t> meshes_;
    std::vector<BoneId> bones_;
    std::optional<TriangleTree> tree_;
    const std::vector<glm::vec3>* normals_ = nullptr;
};

/// A source bone that we do not have gives its weight to its nearest ancestor that we do.
std::vector<BoneId> mapBones(const State& from, const State& state, const Arguments& arguments, Report& report) {
    const std::vector<Bone>& bones = from.skeleton->bones;
    std::vector<BoneId> mapped = matchBones(namesOf(bones), state, arguments);
    const std::vector<uint32_t> usage = countVerticesByBone(from.weights, bones.size());
    std::vector<std::string> missing;
    size_t found = 0;
    for (BoneId bone = 0; bone < bones.size(); ++bone) {
        const bool matters = usage[bone] > 0 && from.rules.bones[bone].deforms;
        found += matters && mapped[bone] != kNone ? 1 : 0;
        if (matters && mapped[bone] == kNone) missing.push_back(bones[bone].name);
        if (mapped[bone] == kNone && bones[bone].parent != kNone) mapped[bone] = mapped[bones[bone].parent];
    }
    if (found == 0)
        throw Error(missing.empty() ? phrase("the source has no weights")
                                    : phrase("none of the source's bones is here: %1. Map them with rename and to.",
                                             someNames(missing)));
    if (!missing.empty())
        report.warnings.push_back(
            phrase("No bone here matches %1, so their weight went to their parents. Map them with rename and to.",
                   someNames(missing)));
    return mapped;
}

Donor donorOf(const State& state, const Arguments& arguments, Report& report, Progress& progress,
              std::vector<uint32_t>& ownMeshes) {
    if (!arguments.has("from") && !arguments.has("mesh")) throw Error(phrase("it needs from=FILE or mesh=NAME"));
    State from =
        arguments.has("from") ? orThrow(openModel(pathFromUtf8(arguments.text("from")), progress)).state : state;
    std::vector<uint32_t> meshes = arguments.ids("mesh", from);
    for (uint32_t& mesh : meshes) mesh = from.skeleton->instances[mesh].mesh;
    for (uint32_t mesh = 0; mesh < from.surface().meshes.size() && !arguments.has("mesh"); ++mesh)
        meshes.push_back(mesh);
    std::erase_if(meshes, [&](uint32_t mesh) { return !from.skeleton->instances[mesh].skinned(); });
    if (meshes.empty()) throw Error(phrase("the source has no skin"));
    if (!arguments.has("from")) ownMeshes = meshes;
    std::vector<BoneId> bones = mapBones(from, state, arguments, report);
    return {std::move(from), std::move(meshes), std::move(bones)};
}

/// Fills `rows` for the points, and returns those whose match could not be trusted and were inpainted.
std::vector<VertexId> byClosestPoint(const State& state, const Donor& donor, std::span<const VertexId> points,
                                     const Arguments& arguments, std::vector<Row>& rows, Progress& progress) {
    const float nearby = arguments.number("within") / 100 * state.rig->bindBounds.diagonal();
    const float agrees = std::cos(glm::radians(arguments.number("angle")));
    const std::vector<glm::vec3>& normals = state.rig->bindNormals();
    std::vector<Donor::Match> matches(points.size());
    parallelFor(points.size(), 256,
                [&](size_t i) { matches[i] = donor.closest(state.rig->bindPositions[points[i]], normals[points[i]]); });
    progress.reach(0.2f);

    // The inner wall of thick cloth faces the body, and is trusted with its normal flipped. But so does a
    // trouser leg where it passes the other leg; so flipped matches count only on pieces with few straight ones.
    std::vector<bool> trusted(points.size());
    const Grouped<uint32_t> pieces = piecesOf(*state.topology, points);
    for (size_t piece = 0; piece < pieces.size(); ++piece) {
        const auto countFacing = [&](float sign) {
            return std::ranges::count_if(pieces[piece], [&](uint32_t i) {
                return matches[i].distance <= nearby && sign * matches[i].cosine >= agrees;
            });
        };
        const float sign = countFacing(-1) > 2 * countFacing(1) ? -1 : 1;
        for (const uint32_t i : pieces[piece]) {
            const bool touches = matches[i].distance <= 1e-4f * state.rig->bindBounds.diagonal();
            trusted[i] = !matches[i].shares.empty() &&
                         (touches || (matches[i].distance <= nearby && sign * matches[i].cosine >= agrees));
        }
    }
    // Loose cloth lies over one leg and then, at a stroke, over the other. So a match only draws the cloth toward
    // it, the less the further off it is, and the weights blend over about that distance.
    const float loose = 0.015f * state.rig->bindBounds.diagonal();
    std::vector<VertexId> doubtful;
    std::vector<VertexId> solved;
    std::vector<float> pull;
    rows.resize(points.size());
    for (size_t i = 0; i < points.size(); ++i) {
        rows[i] = std::move(matches[i].shares);
        if (!trusted[i]) doubtful.push_back(points[i]);
        if (trusted[i] && matches[i].distance <= loose) continue;
        solved.push_back(points[i]);
        pull.push_back(trusted[i] ? std::pow(matches[i].distance - 0.9f * loose, -2.0f) : 0);
    }
    const auto indexOf = [&](VertexId point) {
        return size_t(std::ranges::lower_bound(points, point) - points.begin());
    };
    const auto rowAt = [&](VertexId point) {
        return std::ranges::binary_search(points, point) ? rows[indexOf(point)]
                                                         : state.rules.sharesOf(state.weights[point]);
    };
    std::vector<Row> filled = inpaint(state.skin(), solved, rowAt, rowAt, progress, pull);
    for (size_t i = 0; i < solved.size(); ++i) rows[indexOf(solved[i])] = std::move(filled[i]);
    return doubtful;
}

Report transfer(State& state, const Arguments& arguments, Progress& progress) {
    Report report;
    std::vector<uint32_t> ownMeshes;
    Donor donor = donorOf(state, arguments, report, progress, ownMeshes);
    addSkins(state, meshesToSkin(state, report));
    const Surface& surface = state.surface();
    const std::string method = arguments.text("method");
    std::map<uint32_t, uint32_t> twins;
    std::vector<WeightedPoint> ordered;
    std::vector<WeightedPoint> searched;
    for (const WeightedPoint& reached : state.reached()) {
        bool isSource = false;
        state.topology->forEachCopy(reached.point, [&](VertexId copy) {
            isSource = isSource || std::ranges::contains(ownMeshes, surface.meshOf(copy));
        });
        if (isSource) continue;
        const uint32_t mesh = surface.meshOf(reached.point);
        const auto [twin, isNew] = twins.try_emplace(mesh, kNone);
        if (isNew && method != "closest") twin->second = donor.twinOf(state, mesh, method == "order");
        if (twin->second == kNone && method == "order")
            throw Error(phrase("the source has no mesh with as many vertices as %1",
                               inQuotes(state.skeleton->instances[mesh].name)));
        (twin->second == kNone ? searched : ordered).push_back(reached);
    }
    if (ordered.empty() && searched.empty()) throw Error(phrase("there is no other mesh to give the weights to"));

    EditStats stats = proposeRows(state, ordered, NewJoints::Allowed, [&](size_t index, RowView, Row& proposal) {
        donor.rowOf(twins.at(surface.meshOf(ordered[index].point)), surface.fileIndex[ordered[index].point], proposal);
    });
    const size_t byOrder = stats.reached;
    std::vector<VertexId> filled;
    if (!searched.empty()) {
        donor.prepare();
        std::vector<Row> rows;
        filled =
            state.expander().withCopies(byClosestPoint(state, donor, pointsIn(searched), arguments, rows, progress));
        stats.add(proposeRows(state, searched, NewJoints::Allowed, rows));
    }
    if (arguments.isOn("select-filled") && !filled.empty()) state.select(filled, SelectMode::Replace);
    report.summary = phrase("%1 changed: %2 taken by vertex order, %3 matched, %4 filled in",
                            countedVertices(stats.changed), std::to_string(byOrder),
                            std::to_string(stats.reached - byOrder - filled.size()), std::to_string(filled.size()));
    report.warnings.append_range(stats.explanations());
    return report;
}

}  // namespace

Operations transferOperations() {
    return {
        {"transfer",
         "Take weights from another mesh or file, in the bind pose. Doubtful matches are filled in smoothly. A mesh "
         "with no skin gets one.",
         withRenaming(
             {Parameter::modelFile("from", "The file to take them from; this one if left out"),
              Parameter::of(Parameter::Type::Mesh, "mesh",
                            "The mesh to take them from; all skinned ones of the other file if left out")
                  .repeated()
                  .labelled("Source mesh"),
              Parameter::choice("method", {"auto", "closest", "order"},
                                "auto goes by vertex order where the polygons are the same, and else by closest point"),
              Parameter::number("within", 5, 0, 100,
                                "A match is trusted up to this far away, in percent of the model's size")
                  .draggedTo(20)
                  .labelled("Within, % of size"),
              Parameter::number("angle", 30, 0, 180, "And if the normals differ by no more degrees than this")
                  .labelled("Angle, degrees"),
              Parameter::toggle("select-filled", false, "Select the vertices that were filled in, to show them")}),
         transfer,
         {{"Weights", "Transfer from Mesh…", "mesh=? select-filled=on", ""},
          {"Weights", "Transfer from File…", "from=? select-filled=on", ""}},
         true}};
}

}  // namespace sinew
