#include <ranges>

#include "core/base/parallel.h"
#include "core/base/phrase.h"
#include "core/ops/bone_map.h"
#include "core/ops/catalogue.h"
#include "core/ops/new_skins.h"
#include "core/ops/whole_rows.h"
#include "core/solve/diffusion.h"
#include "core/solve/donor.h"
#include "core/storage/model_file.h"

namespace sinew {
namespace {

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

/// Who gives each of our meshes its weights: the meshes that are named, or else one look of the other file.
class Donors {
public:
    Donors(const State& state, const Arguments& arguments, Report& report, Progress& progress)
        : from_(sourceOf(state, arguments, progress)), named_(arguments.meshes("mesh", from_)) {
        const auto hasNoSkin = [&](MeshId mesh) { return !from_.skeleton->instances[mesh].skinned(); };
        std::erase_if(named_, hasNoSkin);
        if (arguments.has("mesh") ? named_.empty() : hasNoSkin(0)) throw Error(phrase("the source has no skin"));
        bones_ = mapBones(from_, state, arguments, report);
        for (MeshId mesh = 0; mesh < from_.surface().meshes.size() && named_.empty(); ++mesh) {
            if (!hasNoSkin(mesh)) meshNamed_[from_.skeleton->instances[mesh].name] = mesh;
        }
    }

    const std::vector<MeshId>& named() const { return named_; }

    /// The look that has a mesh of this name, or else the first of every character.
    const Donor& forMesh(const std::string& name) {
        const Assembly& assembly = *from_.assembly;
        const auto namesake = meshNamed_.find(name);
        const uint32_t look = namesake == meshNamed_.end() ? uint32_t(kNone) : assembly.lookOf(namesake->second);
        if (const auto known = donors_.find(look); known != donors_.end()) return known->second;
        std::vector<MeshId> meshes = named_;
        if (look != kNone) meshes = assembly.partsOf(look);
        for (uint32_t first = 0; first < assembly.characters().size() && named_.empty() && look == kNone; ++first)
            meshes.append_range(assembly.partsOf(first));
        std::erase_if(meshes, [&](MeshId mesh) { return !from_.skeleton->instances[mesh].skinned(); });
        return donors_.try_emplace(look, from_, std::move(meshes), bones_).first->second;
    }

private:
    static State sourceOf(const State& state, const Arguments& arguments, Progress& progress) {
        if (!arguments.has("from") && !arguments.has("mesh")) throw Error(phrase("it needs from=FILE or mesh=NAME"));
        return arguments.has("from") ? orThrow(openModel(pathFromUtf8(arguments.text("from")), progress)).state : state;
    }

    State from_;
    std::vector<MeshId> named_;
    std::vector<BoneId> bones_;
    std::map<std::string, MeshId> meshNamed_;
    std::map<uint32_t, Donor> donors_;
};

/// A mesh that gets weights.
struct Taker {
    const Donor* donor;
    uint32_t twin;  // The donor's mesh that has the same vertices, or kNone.
};

Donor::Tolerance toleranceOf(const State& state, const Arguments& arguments) {
    return {arguments.number("within") / 100 * state.rig->bindBounds.diagonal(),
            std::cos(glm::radians(arguments.number("angle")))};
}

/// Fills `rows` for the points, and returns those whose match could not be trusted and were inpainted.
std::vector<VertexId> byClosestPoint(const State& state, const std::map<MeshId, Taker>& takers,
                                     std::span<const VertexId> points, const Arguments& arguments,
                                     std::vector<Row>& rows, Progress& progress) {
    const auto [nearby, agrees] = toleranceOf(state, arguments);
    const std::vector<glm::vec3>& normals = state.rig->bindNormals();
    std::vector<Donor::Match> matches(points.size());
    parallelFor(points.size(), 256, [&](size_t i) {
        const Donor& donor = *takers.at(state.surface().meshOf(points[i])).donor;
        matches[i] = donor.closest(state.rig->bindPositions[points[i]], normals[points[i]]);
    });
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
        return std::ranges::binary_search(points, point) ? rows[indexOf(point)] : state.editedSkin().sharesAt(point);
    };
    std::vector<Row> filled = inpaint(state.editedSkin(), solved, rowAt, rowAt, progress, pull);
    for (size_t i = 0; i < solved.size(); ++i) rows[indexOf(solved[i])] = std::move(filled[i]);
    return doubtful;
}

bool hasWeights(const State& state, MeshId mesh) {
    const Range range = state.surface().meshes[mesh].vertices;
    return std::ranges::any_of(std::views::iota(range.begin, range.end),
                               [&](VertexId vertex) { return !state.weights[vertex].empty(); });
}

std::vector<VertexId> reachedVertices(const State& state, MeshId mesh) {
    std::vector<VertexId> vertices;
    const Range range = state.surface().meshes[mesh].vertices;
    for (VertexId vertex = range.begin; vertex < range.end; ++vertex) {
        if (state.selection.count() > 0 ? state.selection.isSelected(vertex) : !state.selection.isHidden(vertex))
            vertices.push_back(vertex);
    }
    return vertices;
}

/// Those that have no skin get one.
std::map<MeshId, Taker> chooseTakers(State& state, Donors& donors, std::span<const MeshId> ownMeshes,
                                     const Arguments& arguments, Report& report) {
    const std::string method = arguments.text("method");
    const bool selected = state.selection.count() > 0;
    const Donor::Tolerance tolerance = toleranceOf(state, arguments);
    std::vector<MeshId> unskinned = meshesToSkin(state, report);
    std::map<MeshId, Taker> takers;
    std::vector<std::string> unfit;
    size_t fitVertices = 0;
    size_t unfitVertices = 0;
    for (MeshId mesh = 0; mesh < state.surface().meshes.size(); ++mesh) {
        const std::string name = inQuotes(state.skeleton->instances[mesh].name);
        if (std::ranges::contains(ownMeshes, mesh) || (!ownMeshes.empty() && !selected && hasWeights(state, mesh)))
            continue;
        if (!state.skeleton->instances[mesh].skinned() && !std::ranges::contains(unskinned, mesh)) continue;
        const std::vector<VertexId> vertices = reachedVertices(state, mesh);
        if (vertices.empty() || (!selected && state.lockedMeshes.contains(mesh))) continue;
        const Donor& donor = donors.forMesh(state.skeleton->instances[mesh].name);
        const uint32_t twin = method == "closest" ? kNone : donor.twinOf(state, mesh, method == "order");
        if (twin == kNone && method == "order")
            throw Error(phrase("the source has no mesh with as many vertices as %1", name));
        const auto why = twin == kNone ? donor.whyUnfit(state, vertices, tolerance) : std::nullopt;
        (why ? unfitVertices : fitVertices) += vertices.size();
        if (why) {
            unfit.push_back(phrase("%1 does not match: %2.", name, *why));
        } else {
            takers[mesh] = {&donor, twin};
        }
    }
    if (!unfit.empty() && (selected || unfitVertices >= fitVertices)) throw Error(unfit.front());
    if (takers.empty()) {
        throw Error(selected || ownMeshes.empty()
                        ? phrase("there is no other mesh to give the weights to")
                        : phrase("no other mesh is without weights. Select the one that is to get new ones."));
    }
    for (const std::string& sentence : unfit) report.warnings.push_back(phrase("%1 It was left as it is.", sentence));
    std::erase_if(unskinned, [&](MeshId mesh) { return !takers.contains(mesh); });
    addSkins(state, unskinned);
    return takers;
}

Report transfer(State& state, const Arguments& arguments, Progress& progress) {
    Report report;
    Donors donors(state, arguments, report, progress);
    const std::vector<MeshId> ownMeshes = arguments.has("from") ? std::vector<MeshId>() : donors.named();
    const std::map<MeshId, Taker> takers = chooseTakers(state, donors, ownMeshes, arguments, report);
    const Surface& surface = state.surface();
    std::vector<WeightedPoint> ordered;
    std::vector<WeightedPoint> searched;
    for (const WeightedPoint& reached : state.reached()) {
        bool isSource = false;
        state.topology->forEachCopy(reached.point, [&](VertexId copy) {
            isSource = isSource || std::ranges::contains(ownMeshes, surface.meshOf(copy));
        });
        const auto taker = takers.find(surface.meshOf(reached.point));
        if (!isSource && taker != takers.end()) (taker->second.twin == kNone ? searched : ordered).push_back(reached);
    }

    EditStats stats = proposeRows(state, ordered, NewJoints::Allowed, [&](size_t index, RowView, Row& proposal) {
        const auto [donor, twin] = takers.at(surface.meshOf(ordered[index].point));
        donor->rowOf(twin, surface.fileIndex[ordered[index].point], proposal);
    });
    const size_t byOrder = stats.reached;
    std::vector<VertexId> filled;
    if (!searched.empty()) {
        std::vector<Row> rows;
        filled =
            state.expander().withCopies(byClosestPoint(state, takers, pointsIn(searched), arguments, rows, progress));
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
         "Take weights from another mesh or file, in the bind pose. Doubtful matches are filled in smoothly, and too "
         "few matches are refused. From this file with nothing selected, only meshes that have no weights get any.",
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
         transfer, Writes::ActiveLayer}};
}

}  // namespace sinew
