#include "core/solve/dress/outfit_fits.h"

#include "core/base/phrase.h"
#include "core/solve/misfit.h"

namespace sinew {
namespace {

constexpr size_t kGarmentSamples = 900;

/// Anything smaller fits in too many places.
bool saysWhereItGoes(const Rig& rig, MeshId mesh, float bodySize) {
    return rig.meshBounds[mesh].diagonal() > 0.2f * bodySize;
}

}  // namespace

std::vector<BodyFit> fitOutfit(const BodyFitter& body, float bodySize, const Rig& rig, std::span<const MeshId> meshes,
                               Progress& progress) {
    const auto fitOn = [&](std::span<const SurfaceSample> samples) {
        return body.fit(samples, BodyFitter::Search::Anywhere, progress);
    };
    std::vector<BodyFit> known{fitOn(sampleOutside(rig, meshes, kGarmentSamples))};
    if (meshes.size() == 1) return known;
    known.emplace_back();
    std::vector<MeshId> largestFirst(std::from_range, meshes);
    std::ranges::stable_sort(largestFirst, std::greater(),
                             [&](MeshId mesh) { return rig.meshBounds[mesh].diagonal(); });
    std::vector<BodyFit> fits(meshes.size());
    for (const MeshId& mesh : largestFirst) {
        const std::vector<SurfaceSample> samples = sampleOutside(rig, {&mesh, 1}, kGarmentSamples);
        BodyFit best = known.front();
        float least = body.misfitOf(best, samples);
        const auto offer = [&](const BodyFit& fit, float margin) {
            const float misfit = body.misfitOf(fit, samples);
            if (misfit >= margin * least) return false;
            std::tie(best, least) = std::pair(fit, misfit);
            return true;
        };
        for (const BodyFit& fit : std::span(known).subspan(1)) offer(fit, fit.isAsItStands() ? 1.05f : 0.9f);
        constexpr float kWellFitted = 0.3f;
        if (least > kWellFitted && saysWhereItGoes(rig, mesh, bodySize * known.front().scale) &&
            offer(fitOn(samples), 0.6f))
            known.push_back(best);
        fits[size_t(std::ranges::find(meshes, mesh) - meshes.begin())] = best;
    }
    return fits;
}

std::optional<std::string> whyOutOfLine(const BodyFitter& body, float bodySize, const Rig& rig, MeshId mesh,
                                        Progress& progress) {
    if (!saysWhereItGoes(rig, mesh, bodySize)) return std::nullopt;
    const std::vector<SurfaceSample> samples = sampleOutside(rig, {&mesh, 1}, kGarmentSamples);
    const BodyFit fit = body.fit(samples, BodyFitter::Search::Nearby, progress);
    if (fit.isDoubtful) return phrase("the place, or a part of the body that is missing");
    if (fit.isAsItStands()) return std::nullopt;
    return Misfit{1 / fit.scale, -fit.shift, fit.limbDegrees > 12 ? 1.0f : 0.0f}.cause(0.015f * bodySize);
}

}  // namespace sinew
