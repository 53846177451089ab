#include "core/check/scan.h"
#include "core/solve/predict/spikes.h"

namespace sinew {

void flagSpikes(Scan& scan) {
    const auto shows = [&](const Spike& spike) {
        // Of the model's size: about 3 mm on a person.
        return scan.fit.gap(spike.at.point, scan.sharesAt(spike.at.point), spike.predicted).worst >=
               0.0015f * scan.size;
    };
    for (const Spike& spike : SpikeFinder(scan.state.skin(), 2).find(scan.points, shows)) {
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
