#include "core/check/scan.h"
#include "core/solve/distortion.h"
#include "core/solve/predict/spikes.h"

namespace sinew {
namespace {

/// Artists put a vertex a little out of line on purpose, to hold a crease or a corner. A fault distorts the surface.
std::vector<Spike> thoseThatDistort(const Scan& scan, std::vector<Spike> spikes) {
    if (spikes.empty()) return spikes;
    State mended = scan.state;
    std::vector<VertexId> centres;
    for (const Spike& spike : spikes) {
        mended.weights.set(spike.at.point, spike.predicted);
        centres.push_back(spike.at.point);
    }
    const std::vector<VertexId> around = withRings(*mended.topology, centres, 1);
    const auto before = distortionAt(scan.state.skin(), around, scan.fit.poses());
    const auto after = distortionAt(mended.skin(), around, scan.fit.poses());
    std::erase_if(spikes, [&](const Spike& spike) {
        const auto energyIn = [&](const std::vector<Distortion>& all) {
            const auto energyAt = [&](VertexId point) {
                return all[size_t(std::ranges::lower_bound(around, point) - around.begin())].energy();
            };
            float sum = energyAt(spike.at.point);
            for (const VertexId nearby : mended.topology->neighbours[spike.at.point]) sum += energyAt(nearby);
            return sum;
        };
        const bool isTall = largestDifference(scan.sharesAt(spike.at.point), spike.predicted) > 0.15f;
        return !isTall && energyIn(after) > 0.6f * energyIn(before);
    });
    return spikes;
}

}  // namespace

void flagSpikes(Scan& scan) {
    const auto shows = [&](const Spike& spike) {
        // Of the model's size: about 7 mm on a person.
        return scan.fit.gap(spike.at.point, scan.sharesAt(spike.at.point), spike.predicted).worst >= 0.003f * scan.size;
    };
    for (const Spike& spike : thoseThatDistort(scan, SpikeFinder(scan.state.skin(), 2).find(scan.points, shows))) {
        const VertexId point = spike.at.point;
        const Row shares = scan.sharesAt(point);
        const PoseFit::Gap gap = scan.fit.gap(point, shares, spike.predicted);

        // Fix Deforms adds no bone, so a vertex that lacks one of its neighbours' needs healing instead.
        const bool lacksBones =
            scan.fit.gap(point, scan.fit.follow(point, shares, spike.predicted), spike.predicted).worst >
            0.5f * gap.worst;
        scan.flag({ProblemKind::Spike, 2 * scan.areaOf(point) + (lacksBones ? 1 : 0), point, gap.worst, gap.worstPose,
                   lacksBones ? std::ranges::max(shares, {}, &Influence::weight).bone : kNone});
    }
}

}  // namespace sinew
