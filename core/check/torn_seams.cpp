#include "core/check/open_seams.h"
#include "core/check/scan.h"

namespace sinew {

void flagTornSeams(Scan& scan) {
    const State& state = scan.state;
    for (const auto& [a, b] : findOpenSeams(state)) {
        if (std::ranges::binary_search(*state.unwelded, a) || std::ranges::binary_search(*state.unwelded, b)) continue;
        const MeshId meshA = state.surface().meshOf(a);
        const MeshId meshB = state.surface().meshOf(b);
        std::pair<float, size_t> widest(0, 0);
        for (size_t pose = 0; pose < scan.fit.poses().size(); ++pose) {
            const EvaluatedPose& evaluated = *scan.fit.poses()[pose].evaluated;
            // Both rows on one vertex, so that morph targets that part the two do not count.
            widest = std::max(widest, {glm::distance(evaluated.skin(meshA, a, state.weights[a]),
                                                     evaluated.skin(meshA, a, state.weights[b])),
                                       pose});
        }
        if (!(widest.first > 5e-5f * scan.size)) continue;
        for (const VertexId point : {a, b})
            scan.flag({ProblemKind::TornSeam, uint64_t(meshA) << 32 | meshB, point, widest.first, widest.second});
    }
}

}  // namespace sinew
