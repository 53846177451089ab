#include <ranges>

#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/ops/catalogue.h"
#include "core/ops/whole_rows.h"
#include "core/select/geodesic_distance.h"
#include "core/solve/distortion.h"
#include "core/solve/dress/contact_solver.h"
#include "core/solve/fit/joints.h"

namespace sinew {
namespace {

constexpr size_t kMaxCoveredSpots = 400'000;

/// Mends one look. Each garment keeps its change only if that is seen to help, in poses that it was not solved for.
class PokeRepair {
public:
    PokeRepair(State& state, const State& before, const Pieces& pieces, uint32_t look)
        : state_(state), before_(before), pieces_(pieces), covers_(before.editedSkin(), pieces, look, SIZE_MAX) {
        requireAtMost(covers_.spots().size(), kMaxCoveredSpots, "places under cloth");
    }

    void run(Report& report, Progress& progress) {
        std::set<MeshId> garments;
        for (const CoveredSpot& spot : covers_.spots()) {
            if (before_.reachOf(spot.cloth.nearest()) > 0 || before_.reachOf(spot.inner.nearest()) > 0)
                garments.insert(garmentOf(spot));
        }
        if (garments.empty()) return;
        choosePoses();
        const std::map<MeshId, Poking> was = measure(before_);
        std::erase_if(garments, [&](MeshId mesh) {
            if (!was.contains(mesh)) return true;
            const bool isLoose = was.at(mesh).tight < 0.5f * was.at(mesh).all;
            if (isLoose)
                report.warnings.push_back(
                    phrase("%1 is loose where the body comes through, and no weights can keep that out. It was left as "
                           "it is; it needs bones of its own, or a simulation.",
                           nameOf(mesh)));
            return isLoose;
        });
        const State start = state_;
        while (!garments.empty()) {
            solve(garments, progress);
            std::map<MeshId, Poking> now = measure(state_);
            const size_t failed = std::erase_if(garments, [&](MeshId mesh) {
                const bool helps = now[mesh].all < 0.8f * was.at(mesh).all &&
                                   stretchOf(state_, mesh) < 1.08f * stretchOf(before_, mesh);
                if (!helps)
                    report.warnings.push_back(phrase(
                        "Weights do not keep the body out of %1 without harm to the cloth. It was left as it is.",
                        nameOf(mesh)));
                return !helps;
            });
            if (failed > 0) {
                state_ = start;
                continue;
            }
            for (const MeshId mesh : garments)
                report.summary += phrase("; %1% less comes through %2",
                                         fixedText(100 * (1 - now[mesh].all / was.at(mesh).all), 0), nameOf(mesh));
            return;
        }
    }

private:
    /// Areas, summed over the poses.
    struct Poking {
        float all = 0;
        float tight = 0;
    };

    MeshId garmentOf(const CoveredSpot& spot) const { return before_.surface().meshOf(spot.cloth.points[0]); }
    std::string nameOf(MeshId mesh) const { return inQuotes(before_.skeleton->instances[mesh].name); }

    void choosePoses() {
        const Joints joints(before_.editedSkin());
        judged_ = plausiblePoses(before_, 4);
        solved_ = testPoses(before_, 8, false, 0);
        for (const Pose& bend : joints.anyBends(40)) solved_.push_back({"", before_.evaluate(bend), true});
        for (const Pose& bend : joints.plausibleBends(3)) solved_.push_back({"", before_.evaluate(bend), true});
        for (const Pose& bend : joints.anyBends(3)) judged_.push_back({"", before_.evaluate(bend), true});
    }

    std::map<MeshId, Poking> measure(const State& state) const {
        std::vector<std::vector<float>> depths(judged_.size());
        parallelFor(judged_.size(), 1,
                    [&](size_t pose) { depths[pose] = covers_.depthsIn(*judged_[pose].evaluated, state.edited()); });
        std::map<MeshId, Poking> areas;
        for (const std::vector<float>& ofPose : depths) {
            for (const auto& [spot, depth] : std::views::zip(covers_.spots(), ofPose)) {
                if (depth == 0) continue;
                areas[garmentOf(spot)].all += spot.area;
                areas[garmentOf(spot)].tight += spot.isTight ? spot.area : 0;
            }
        }
        return areas;
    }

    float stretchOf(const State& state, MeshId mesh) const {
        const Range range = state.surface().meshes[mesh].vertices;
        std::vector<VertexId> points;
        for (VertexId vertex = range.begin; vertex < range.end; vertex += 1 + range.size() / 5000)
            points.push_back(state.topology->pointOf[vertex]);
        return overall(state.editedSkin(), points, distortionAt(state.editedSkin(), points, judged_)).stretch;
    }

    /// The cloth, and what it hides. Skin that another outfit leaves bare, or that lies near a hem, is in sight.
    std::vector<Yielding> findYielding(std::span<const CoveredSpot> spots) const {
        const Assembly& assembly = *before_.assembly;
        std::vector<Yielding> all(before_.weights.size(), {kNone, 0, false});
        std::set<uint32_t> innerPieces;
        for (const CoveredSpot& spot : spots) {
            for (const VertexId point : spot.cloth.points) all[point] = {point, 1, all[point].isHidden};
            const MeshPlace& inner = assembly.places()[before_.surface().meshOf(spot.inner.points[0])];
            const MeshPlace& outer = assembly.places()[garmentOf(spot)];
            const bool isAlwaysOver =
                (outer.group.empty() || (outer.group == inner.group && outer.outfit == inner.outfit)) &&
                (outer.lod == kNone || outer.lod == inner.lod);
            if (!isAlwaysOver || spot.inner.barycentric.x * spot.inner.barycentric.y > 0) continue;
            all[spot.inner.nearest()] = {spot.inner.nearest(), 1, true};
            innerPieces.insert(pieces_.of[spot.inner.nearest()]);
        }
        const float size = before_.rig->bindBounds.diagonal();
        std::vector<VertexId> inSight;
        for (const uint32_t piece : innerPieces)
            std::ranges::copy_if(pieces_.points[piece], std::back_inserter(inSight),
                                 [&](VertexId point) { return !all[point].isHidden && isInSight(point); });
        const Selection nothingHidden(before_.weights.size());
        const float margin = 0.006f * size;
        for (const auto& [point, distance] : GeodesicDistance(before_.surface(), *before_.topology, nothingHidden)
                                                 .around(before_.rig->bindPositions, inSight, 3 * margin)) {
            if (all[point].isHidden) all[point].freedom = std::clamp(0.5f * (distance / margin - 1), 0.0f, 1.0f);
        }
        std::erase_if(all, [&](const Yielding& at) {
            return at.freedom == 0 || before_.reachOf(at.point) == 0 || before_.holdOn(at.point) != BlockReason::None;
        });
        return all;
    }

    /// A point in an armpit, or inside another shell, has no cloth straight over it, and is hidden all the same.
    bool isInSight(VertexId point) const {
        const glm::vec3 out = unitOr(before_.rig->bindNormals()[point], {0, 1, 0});
        const float size = before_.rig->bindBounds.diagonal();
        const SurfacePoint hit =
            before_.assembly->treeOf(before_.assembly->lookOf(before_.surface().meshOf(point)))
                .firstHit({before_.rig->bindPositions[point] + 1e-4f * size * out, out}, kInfinity);
        if (!hit.found()) return true;
        const bool isInside =
            glm::dot(before_.rig->bindNormals()[before_.surface().triangles[hit.triangle][0]], out) > 0;
        return !isInside && hit.distance > 0.03f * size;
    }

    void solve(const std::set<MeshId>& garments, Progress& progress) {
        std::vector<CoveredSpot> spots = covers_.spots();
        std::erase_if(spots,
                      [&](const CoveredSpot& spot) { return !spot.isClose || !garments.contains(garmentOf(spot)); });
        const std::vector<Yielding> yielding = findYielding(spots);
        const std::vector<Row> rows =
            keepUnderCloth(state_.editedSkin(), state_.writeRule(), spots, yielding, solved_, progress);
        std::vector<WeightedPoint> points;
        for (const Yielding& at : yielding) points.push_back({at.point, before_.reachOf(at.point)});
        proposeRows(state_, points, NewJoints::Never, [&](size_t i, RowView row, Row& proposal) {
            if (largestDifference(rows[i], before_.rules.sharesOf(row)) > 2e-3f) proposal = rows[i];
        });
    }

    State& state_;
    const State& before_;
    const Pieces& pieces_;
    Covers covers_;
    std::vector<TestPose> solved_;
    std::vector<TestPose> judged_;
};

Report fixPokeThrough(State& state, const Arguments& /*arguments*/, Progress& progress) {
    const State before = state;
    const Pieces pieces(before.editedSkin());
    Report report;
    for (uint32_t look = 0; look < state.assembly->lookCount(); ++look)
        PokeRepair(state, before, pieces, look).run(report, progress);
    if (report.summary.empty() && report.warnings.empty())
        report.summary = phrase("; nothing comes through cloth there");
    report.summary =
        phrase("%1 changed", countedVertices(state.edited().differingFrom(before.edited()).size())) + report.summary;
    return report;
}

}  // namespace

Operations fixPokeThroughOperations() {
    return {{"fix-poke-through",
             "Keep the body and inner layers under tight garments in all poses. It changes the cloth, and skin that "
             "the cloth hides.",
             {},
             fixPokeThrough,
             Writes::ActiveLayer}};
}

}  // namespace sinew
