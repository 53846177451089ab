#include <ranges>

#include "core/base/parallel.h"
#include "core/ops/catalogue.h"
#include "core/ops/whole_rows.h"
#include "core/rig/lod_names.h"
#include "core/solve/donor.h"

namespace sinew {
namespace {

/// Carries the weights of one level of one character to its other levels.
class LodUpdate {
public:
    /// `source` is the state as it was, with its selection.
    LodUpdate(State& state, const State& source, CharacterId character)
        : state_(state), source_(source), assembly_(*state.assembly), character_(assembly_.characters()[character]) {}

    /// The most detailed of those that were edited since the last update, or of all.
    uint32_t editedLevel() const {
        for (const uint32_t level : character_.lods) {
            for (const VertexId vertex : verticesAt(level)) {
                const RowView now = source_.weights[vertex];
                const RowView was = source_.atLastLodUpdate[vertex];
                if (!std::ranges::equal(now, was) && !isShared(vertex, level) &&
                    largestDifference(source_.rules.sharesOf(now), source_.rules.sharesOf(was)) > 1e-5f)
                    return level;
            }
        }
        return character_.lods.front();
    }

    EditStats carry(uint32_t from, uint32_t to) {
        const auto [bones, limit] = budgetOf(to);
        EditStats stats;
        for (const MeshId mesh : meshesAt(to)) {
            std::vector<MeshId> sources = sourcesOf(mesh, from);
            if (sources.empty()) continue;
            const Donor donor(source_, std::move(sources), bones);
            stats.add(carryOnto(mesh, donor, limit));
        }
        return stats;
    }

private:
    const Surface& surface() const { return source_.surface(); }
    const std::string& nameOf(MeshId mesh) const { return source_.skeleton->instances[mesh].name; }

    std::vector<MeshId> meshesAt(uint32_t level) const {
        std::vector<MeshId> meshes = character_.meshes;
        std::erase_if(meshes, [&](MeshId mesh) {
            return assembly_.places()[mesh].lod != level || !source_.skeleton->instances[mesh].skinned();
        });
        return meshes;
    }

    std::vector<VertexId> verticesAt(uint32_t level) const {
        std::vector<VertexId> vertices;
        for (const MeshId mesh : meshesAt(level))
            vertices.append_range(
                std::views::iota(surface().meshes[mesh].vertices.begin, surface().meshes[mesh].vertices.end));
        return vertices;
    }

    /// On a seam with a mesh that is not of this level alone.
    bool isShared(VertexId vertex, uint32_t level) const {
        bool shared = false;
        source_.topology->forEachCopy(
            vertex, [&](VertexId copy) { shared = shared || assembly_.places()[surface().meshOf(copy)].lod != level; });
        return shared;
    }

    /// The bone of a level that stands in for each bone, and the most that a vertex of it has.
    std::pair<std::vector<BoneId>, uint32_t> budgetOf(uint32_t level) const {
        const Skeleton& skeleton = *source_.skeleton;
        std::vector<BoneId> bones(skeleton.bones.size(), kNone);
        uint32_t limit = 0;
        for (const VertexId vertex : verticesAt(level)) {
            for (const RowView row :
                 {source_.inFile[vertex], isShared(vertex, level) ? RowView() : source_.weights[vertex]}) {
                limit = std::max(limit, source_.rules.deformingCount(row));
                for (const auto& [bone, weight] : row) bones[bone] = source_.rules.bones[bone].deforms ? bone : kNone;
            }
        }
        // One that was never skinned, or is parked on a bone, has no budget of its own yet.
        std::vector<BoneId> own = bones;
        std::erase(own, kNone);
        if (own.size() < 2) {
            std::ranges::iota(bones, 0);
            return {bones, source_.rules.influenceLimit};
        }
        for (BoneId bone = 0; bone < bones.size(); ++bone) {
            if (bones[bone] != kNone) continue;
            const auto distanceTo = [&](BoneId other) {
                return glm::distance(skeleton.bindHead(bone), skeleton.bindHead(other));
            };
            BoneId above = skeleton.bones[bone].parent;
            while (above != kNone && bones[above] != above) above = skeleton.bones[above].parent;
            bones[bone] = above != kNone ? above : std::ranges::min(own, {}, distanceTo);
        }
        return {bones, limit};
    }

    /// The same mesh at that level, or else all of that level that could be worn in its place.
    std::vector<MeshId> sourcesOf(MeshId mesh, uint32_t level) const {
        const std::vector<MeshId> all = meshesAt(level);
        const std::string stem = parseLodName(nameOf(mesh)).stem;
        std::vector<MeshId> namesakes;
        std::vector<MeshId> fitting;
        for (const MeshId other : all) {
            if (parseLodName(nameOf(other)).stem == stem) namesakes.push_back(other);
            const MeshPlace& theirs = assembly_.places()[other];
            const MeshPlace& own = assembly_.places()[mesh];
            if (theirs.group.empty() ||
                theirs.outfit == (theirs.group == own.group ? own.outfit : character_.groups.at(theirs.group).front()))
                fitting.push_back(other);
        }
        // A lower level may be all the meshes of a higher one, merged under the name of the body.
        return !namesakes.empty() && meshesAt(assembly_.places()[mesh].lod).size() >= all.size() ? namesakes : fitting;
    }

    /// Where plates overlap, the nearest may be the wrong one. The weights that both levels came with tell them apart.
    Donor::Match matchOf(VertexId point, const Donor& donor) const {
        const Rig& rig = *source_.rig;
        const auto& [position, normal] = std::tie(rig.bindPositions[point], rig.bindNormals()[point]);
        Donor::Match nearest = donor.closest(position, normal);
        const RowView own = source_.inFile[point];
        if (own.empty() || nearest.nearest == kNone) return nearest;
        const BoneId strongest = std::ranges::max(own, {}, &Influence::weight).bone;
        if (donor.shareInFile(nearest.nearest, strongest) > 0.1f) return nearest;
        Donor::Match alike =
            donor.closestOn(strongest, position, normal, nearest.distance + 0.005f * rig.bindBounds.diagonal());
        return alike.nearest == kNone ? std::move(nearest) : std::move(alike);
    }

    EditStats carryOnto(MeshId mesh, const Donor& donor, uint32_t limit) {
        const Rig& rig = *source_.rig;
        std::vector<WeightedPoint> points;
        for (VertexId point = surface().meshes[mesh].vertices.begin; point < surface().meshes[mesh].vertices.end;
             ++point) {
            if (source_.topology->isPoint(point) && !isShared(point, assembly_.places()[mesh].lod) &&
                !state_.selection.isHidden(point))
                points.push_back({point, 1});
        }
        std::vector<Donor::Match> matches(points.size());
        parallelFor(points.size(), 256, [&](size_t i) {
            const VertexId point = points[i].point;
            matches[i] = matchOf(point, donor);
            const VertexId twin = matches[i].nearest;
            if (twin != kNone)
                points[i].amount = source_.maskOf(point) *
                                   std::max(source_.selection.count() == 0 ? 0 : source_.reachOf(point, Masking::Off),
                                            source_.reachOf(source_.topology->pointOf[twin], Masking::Off));
        });
        const auto isFar = [&](const Donor::Match& match) {
            return match.distance > 0.05f * rig.bindBounds.diagonal();
        };
        if (2 * size_t(std::ranges::count_if(matches, isFar)) > matches.size())
            throw Error(
                phrase("%1 does not lie on the level that it would take its weights from", inQuotes(nameOf(mesh))));

        std::vector<WeightedPoint> reached;
        std::vector<Row> rows;
        for (const auto& [at, match] : std::views::zip(points, matches)) {
            if (at.amount == 0) continue;
            reached.push_back(at);
            rows.push_back(std::move(match.shares));
        }
        const uint32_t usual = std::exchange(state_.rules.influenceLimit, std::min(limit, state_.rules.influenceLimit));
        const EditStats stats = proposeRows(state_, reached, NewJoints::Allowed, rows);
        state_.rules.influenceLimit = usual;
        return stats;
    }

    State& state_;
    const State& source_;
    const Assembly& assembly_;
    const Assembly::Character& character_;
};

Report updateLods(State& state, const Arguments& arguments, Progress& progress) {
    const std::vector<bool> shown = state.shownMeshes();
    state.show(std::vector(shown.size(), true));
    const State source = state;
    // The selection has done its part through `source`, and would now hold seams that the levels share.
    state.selection.combine({}, SelectMode::Replace);
    EditStats stats;
    std::set<std::string> sources;
    for (CharacterId character = 0; character < state.assembly->characters().size(); ++character) {
        const std::vector<uint32_t>& levels = state.assembly->characters()[character].lods;
        if (levels.size() < 2) continue;
        LodUpdate update(state, source, character);
        const uint32_t from = arguments.has("from") ? arguments.integer("from") : update.editedLevel();
        if (!std::ranges::contains(levels, from)) continue;
        sources.insert(std::to_string(from));
        for (const uint32_t to : levels) {
            progress.reach(float(to) / float(levels.back() + 1));
            if (to != from) stats.add(update.carry(from, to));
        }
    }
    if (sources.empty())
        throw Error(arguments.has("from") ? phrase("no character has a LOD %1 and another", arguments.text("from"))
                                          : phrase("no character has several LODs"));
    state.selection = source.selection;
    state.show(shown);
    state.atLastLodUpdate = state.weights;
    Report report = Report::of(stats);
    report.summary += phrase(", from LOD %1", joined(std::vector(std::from_range, sources), ", "));
    return report;
}

}  // namespace

Operations updateLodsOperations() {
    return {{"update-lods",
             "Carry one LOD's weights to the others, shown or not. Each keeps to the bones that it has, and to as many "
             "on a vertex. A selection on either limits it.",
             {Parameter::integer("from", 0, 0, 99,
                                 "The level to read; if left out, the most detailed of those that were edited")
                  .optional()},
             updateLods,
             Writes::Composite}};
}

}  // namespace sinew
