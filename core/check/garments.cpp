#include <ranges>

#include "core/base/parallel.h"
#include "core/check/scan.h"
#include "core/solve/dress/covers.h"

namespace sinew {

void flagGarmentsWithNoSkin(Scan& scan) {
    const State& state = scan.state;
    const std::vector<Instance>& instances = state.skeleton->instances;
    for (MeshId mesh = 0; mesh < state.rig->bodyMeshes; ++mesh) {
        if (instances[mesh].skinned() || state.rig->roles[mesh] != MeshRole::Part ||
            std::ranges::count(instances, mesh, &Instance::mesh) > 1)
            continue;
        std::vector<MeshId> bodies = state.assembly->partsOf(state.assembly->lookOf(mesh));
        std::erase_if(bodies, [&](MeshId other) { return !instances[other].skinned(); });
        const MeshId body = bodies.empty() ? kNone : std::ranges::max(bodies, {}, [&](MeshId other) {
            return state.rig->meshBounds[other].diagonal();
        });
        const Range range = state.surface().meshes[mesh].vertices;
        for (VertexId vertex = range.begin; vertex < range.end; ++vertex)
            scan.flag({.kind = ProblemKind::NoSkin,
                       .group = mesh,
                       .point = vertex,
                       .severity = scan.size,
                       .pose = 0,
                       .other = body});
    }
}

// One finding for each garment and what comes through it, in the pose that shows the most.
void flagPokeThrough(Scan& scan) {
    constexpr size_t kMaxSpots = 30'000;
    const State& state = scan.state;
    const std::vector<TestPose>& poses = scan.fit.poses();
    for (uint32_t look = 0; look < state.assembly->lookCount(); ++look) {
        const Covers covers(state.skin(), scan.pieces, look, kMaxSpots);
        if (covers.spots().empty()) continue;
        struct Showing {
            float area = 0;
            float looseArea = 0;
            std::vector<Scan::Flag> flags;
        };
        std::vector<std::map<uint64_t, Showing>> byPose(poses.size());
        parallelFor(poses.size(), 1, [&](size_t pose) {
            scan.progress.reach(0.25f);
            for (const auto& [spot, depth] :
                 std::views::zip(covers.spots(), covers.depthsIn(*poses[pose].evaluated, state.weights))) {
                if (depth < 2e-4f * scan.size) continue;
                const MeshId garment = state.surface().meshOf(spot.cloth.points[0]);
                const uint64_t group = uint64_t(garment) << 32 | state.surface().meshOf(spot.inner.points[0]);
                Showing& showing = byPose[pose][group];
                showing.area += spot.area;
                showing.looseArea += spot.isTight ? 0 : spot.area;
                showing.flags.push_back(
                    {ProblemKind::PokeThrough, group, spot.inner.nearest(), depth, pose, kNone, garment});
            }
        });
        std::map<uint64_t, Showing> worst;
        for (auto& [group, showing] : byPose | std::views::join) {
            if (showing.area > worst[group].area) worst[group] = std::move(showing);
        }
        // About a postage stamp on a person.
        const float least = 1e-4f * scan.size * scan.size;
        for (auto& [area, looseArea, flags] : worst | std::views::values) {
            for (Scan::Flag& flag : area < least ? std::span<Scan::Flag>() : flags) {
                flag.isLoose = looseArea > 0.5f * area;
                scan.flag(flag);
            }
        }
    }
}

}  // namespace sinew
