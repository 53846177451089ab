#include <glm/matrix.hpp>

#include "core/base/parallel.h"
#include "core/check/scan.h"

namespace sinew {
namespace {

/// Linear skinning leaves a quarter of the volume at an elbow bent by 120 degrees, which riggers live with.
constexpr float kCollapsedVolume = 0.08f;
constexpr float kOverStretch = 6;
/// Of the model's size. A tiny edge may grow many times over and show nothing.
constexpr float kNoticeableGrowth = 0.03f;

struct Worst {
    float severity = 0;
    uint32_t pose = 0;

    void raiseTo(float value, size_t inPose) {
        if (value > severity) *this = {value, uint32_t(inPose)};
    }
};

float volumeOf(const JointMatrix& matrix) {
    return glm::determinant(glm::mat3(glm::vec3(matrix.rows[0]), glm::vec3(matrix.rows[1]), glm::vec3(matrix.rows[2])));
}

struct Deformed {
    glm::vec3 position;
    float keptVolume;  // Of what the point's bones would each leave it.
    float scale;       // What they would each do to lengths.
};

Deformed deform(const State& state, const EvaluatedPose& evaluated, std::span<const float> volumes, VertexId point) {
    const MeshId mesh = state.surface().meshOf(point);
    const RowView row = state.weights[point];
    const float sum = state.rules.deformingSum(row);
    JointMatrix blend;
    float volume = 0;
    float largest = 0;
    for (const auto& [bone, weight] : row) {
        if (!state.rules.bones[bone].deforms) continue;
        const size_t joint = evaluated.firstJoint(mesh) + bone;
        for (int r = 0; r < 3; ++r) blend.rows[r] += evaluated.matrices()[joint].rows[r] * (weight / sum);
        volume += volumes[joint] * weight / sum;
        largest = std::max(largest, std::abs(volumes[joint]));
    }
    const float atBind = std::abs(glm::determinant(glm::mat3(state.skeleton->meshBind(mesh))));
    // Animators scale a bone to nothing to hide what is on it.
    const bool hidden = std::abs(volume) < 0.1f * atBind;
    const float dual = evaluated.dualQuaternionBlend(point);
    return {dual > 0 || sum == 0 ? evaluated.skin(mesh, point, row) : blend * evaluated.restPositions()[point],
            hidden ? 1 : glm::mix(volumeOf(blend) / volume, 1.0f, dual),
            hidden ? kInfinity : std::max(largest / atBind, 1.0f)};
}

}  // namespace

void flagCollapseAndStretch(Scan& scan) {
    const State& state = scan.state;
    const std::vector<WeightedPoint>& points = scan.points;
    const std::vector<glm::vec3>& bind = state.rig->bindPositions;
    std::vector<Worst> collapse(points.size());
    std::vector<Worst> stretch(points.size());
    std::vector<Deformed> deformed(state.weights.size());
    for (size_t pose = 0; pose < scan.fit.poses().size(); ++pose) {
        scan.progress.reach(0.4f + 0.6f * float(pose) / float(scan.fit.poses().size()));
        const EvaluatedPose& evaluated = *scan.fit.poses()[pose].evaluated;
        std::vector<float> volumes(evaluated.matrices().size());
        std::ranges::transform(evaluated.matrices(), volumes.begin(), volumeOf);
        parallelFor(points.size(), 1024,
                    [&](size_t i) { deformed[points[i].point] = deform(state, evaluated, volumes, points[i].point); });
        parallelFor(points.size(), 1024, [&](size_t i) {
            const VertexId point = points[i].point;
            const Deformed& here = deformed[point];
            if (here.keptVolume < kCollapsedVolume) collapse[i].raiseTo(1 - std::max(here.keptVolume, 0.0f), pose);
            for (const VertexId nearby : state.topology->neighbours[point]) {
                const float length = glm::distance(here.position, deformed[nearby].position);
                if (length < kNoticeableGrowth * scan.size) continue;
                const float rest =
                    glm::distance(bind[point], bind[nearby]) * std::cbrt(std::max(here.scale, deformed[nearby].scale));
                // An unweighted end is reported as that.
                const bool weighted = !state.weights[point].empty() && !state.weights[nearby].empty();
                if (weighted && length > kOverStretch * rest && length - rest > kNoticeableGrowth * scan.size) {
                    stretch[i].raiseTo(length / std::max(rest, 1e-5f * scan.size), pose);
                }
            }
        });
    }
    for (size_t i = 0; i < points.size(); ++i) {
        const VertexId point = points[i].point;
        if (collapse[i].severity > 0)
            scan.flag({ProblemKind::Collapse, scan.areaOf(point), point, collapse[i].severity, collapse[i].pose});
        if (stretch[i].severity > 0)
            scan.flag({ProblemKind::Stretch, scan.areaOf(point), point, stretch[i].severity, stretch[i].pose});
    }
}

}  // namespace sinew
