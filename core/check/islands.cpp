#include "core/base/parallel.h"
#include "core/check/scan.h"
#include "core/rig/anatomy.h"
#include "core/solve/diffusion.h"

namespace sinew {
namespace {

constexpr float kLeastShare = 0.01f;

float distanceToBone(const Skeleton& skeleton, BoneId bone, glm::vec3 position) {
    return distanceToSegment(position, skeleton.bindHead(bone), skeleton.bindTail(bone));
}

/// An island is stray if its bone has a larger area elsewhere, is no near relative of the bones around the
/// island, and lies much further from it than they do.
bool isStray(const Scan& scan, BoneId bone, std::span<const VertexId> island) {
    const State& state = scan.state;
    Row around;
    float distance = kInfinity;
    for (const VertexId point : island) {
        distance = std::min(distance, distanceToBone(*state.skeleton, bone, state.rig->bindPositions[point]));
        for (const VertexId nearby : state.topology->neighbours[point]) addScaled(around, scan.sharesAt(nearby), 1);
    }
    weightOf(around, bone) = 0;
    dropZeros(around);
    // A loose piece that is wholly on the bone, such as a button, was put there on purpose.
    if (around.empty()) return false;
    const BoneId local = std::ranges::max(around, {}, &Influence::weight).bone;
    const float localDistance = distanceToBone(*state.skeleton, local, state.rig->bindPositions[island.front()]);
    return jointsBetween(*state.skeleton, bone, local) > 1 && distance > 0.04f * scan.size &&
           distance > 1.3f * localDistance;
}

void flagIslandsOf(const Scan& scan, BoneId bone, std::span<const VertexId> support, std::vector<Scan::Flag>& flags) {
    const State& state = scan.state;
    const Grouped<uint32_t> pieces = piecesOf(*state.topology, support);
    const auto shareAt = [&](VertexId point) {
        return weightIn(state.weights[point], bone) / state.rules.deformingSum(state.weights[point]);
    };
    // In each look, the bone's home is the piece that comes nearest to it.
    const auto lookOf = [&](size_t piece) {
        return state.assembly->lookOf(state.surface().meshOf(support[pieces[piece].front()]));
    };
    std::map<uint32_t, std::pair<float, size_t>> homes;
    for (size_t piece = 0; piece < pieces.size(); ++piece) {
        auto& home = homes.try_emplace(lookOf(piece), kInfinity, piece).first->second;
        for (const uint32_t i : pieces[piece])
            home = std::min(home, {distanceToBone(*state.skeleton, bone, state.rig->bindPositions[support[i]]), piece});
    }
    for (size_t piece = 0; piece < pieces.size(); ++piece) {
        if (piece == homes[lookOf(piece)].second) continue;
        std::vector<VertexId> island;
        for (const uint32_t i : pieces[piece]) island.push_back(support[i]);
        const VertexId peak = std::ranges::max(island, {}, shareAt);
        if (shareAt(peak) < 5 * kLeastShare || !isStray(scan, bone, island)) continue;
        // It has to be ringed by surface without the bone, and not be a whole layer of clothing or a lock of hair.
        const bool ringed = std::ranges::any_of(island, [&](VertexId point) {
            return std::ranges::any_of(state.topology->neighbours[point], [&](VertexId nearby) {
                return shareAt(point) - shareAt(nearby) > 4 * kLeastShare && weightIn(state.weights[nearby], bone) == 0;
            });
        });
        if (!ringed) continue;
        Row without = scan.sharesAt(peak);
        if (without.size() == 1) {
            for (const VertexId point : island) {
                for (const VertexId nearby : state.topology->neighbours[point])
                    addScaled(without, scan.sharesAt(nearby), 1);
            }
        }
        weightOf(without, bone) = 0;
        dropZeros(without);
        normalize(without);
        const PoseFit::Gap gap = scan.fit.gap(peak, scan.sharesAt(peak), without);
        if (gap.worst < 0.003f * scan.size) continue;
        for (const VertexId point : island)
            flags.push_back({ProblemKind::Island, bone, point, point == peak ? gap.worst : 0, gap.worstPose, bone});
    }
}

}  // namespace

void flagIslands(Scan& scan) {
    const State& state = scan.state;
    const auto supports = Grouped<VertexId>::collect(state.rules.bones.size(), [&](auto emit) {
        for (const auto& [point, amount] : scan.points) {
            for (const auto& [bone, weight] : state.weights[point]) {
                if (state.rules.bones[bone].deforms) emit(bone, point);
            }
        }
    });
    std::vector<std::vector<Scan::Flag>> flags(supports.size());
    parallelFor(supports.size(), 1, [&](size_t bone) {
        // The sink is meant to be anywhere.
        if (!supports[bone].empty() && bone != state.rules.sink)
            flagIslandsOf(scan, BoneId(bone), supports[bone], flags[bone]);
    });
    for (const auto& ofBone : flags) {
        for (const Scan::Flag& flag : ofBone) scan.flag(flag);
    }
}

}  // namespace sinew
