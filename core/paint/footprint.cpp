#include "core/paint/footprint.h"

namespace sinew {
namespace {

glm::vec3 seenAlong(glm::vec3 offset, glm::vec3 direction) { return offset - direction * glm::dot(offset, direction); }

}  // namespace

Dab dabAt(const PosedSurface& posed, const Selection& selection, glm::vec3 centre, float radius) {
    const auto isShown = [&](const Triangle& triangle) { return selection.shows(triangle); };
    return {.centre = centre, .radius = radius, .hit = posed.closest(centre, isShown, radius)};
}

std::vector<WeightedPoint> Footprints::ofNudge(const Dab& dab) {
    std::vector<WeightedPoint> points = of(dab, Reach::Surface, Falloff::Smooth);
    for (auto& [point, amount] : points) amount *= state_.reachOf(point);
    std::erase_if(points, [](const WeightedPoint& reached) { return reached.amount <= 0; });
    sortByPage(points);
    return points;
}

std::vector<PointDistance> Footprints::inVolume(const Dab& dab, bool projected) const {
    const Surface& surface = state_.surface();
    const glm::vec3 direction = projected ? dab.direction : glm::vec3(0);
    const auto distanceTo = [&](glm::vec3 position) {
        return glm::length(seenAlong(position - dab.centre, direction));
    };
    std::vector<PointDistance> found;
    for (const PlacedPatch& patch : posed_.patches()) {
        if (distanceTo(patch.bounds.centre()) > dab.radius + 0.5f * patch.bounds.diagonal()) continue;
        const Range range = surface.patches[patch.patch].triangles;
        for (uint32_t triangle = range.begin; triangle < range.end; ++triangle) {
            for (const VertexId vertex : surface.triangles[triangle]) {
                const float distance = distanceTo(posed_.position(vertex, patch.instance));
                if (!(distance < dab.radius) || state_.selection.isHidden(vertex)) continue;
                found.push_back({state_.topology->pointOf[vertex], distance});
            }
        }
    }
    return found;
}

std::vector<PointDistance> Footprints::onEachAlternative(const Dab& dab) {
    std::vector<PointDistance> found;
    std::vector<bool> left = state_.shownMeshes();
    const auto isLeft = [&](const Triangle& triangle) {
        return left[state_.surface().meshOf(triangle[0])] && state_.selection.shows(triangle);
    };
    for (std::optional<SurfaceHit> hit = dab.hit; hit;) {
        found.append_range(geodesic_.value().around(posed_, *hit, dab.radius));
        const MeshId touched = state_.skeleton->instances[hit->instance].mesh;
        for (MeshId mesh = 0; mesh < left.size(); ++mesh)
            left[mesh] = left[mesh] && state_.assembly->areAlternatives(touched, mesh);
        hit = std::ranges::contains(left, true) ? posed_.closest(dab.centre, isLeft, dab.radius) : std::nullopt;
    }
    return found;
}

std::vector<WeightedPoint> Footprints::of(const Dab& dab, Reach reach, Falloff falloff) {
    std::vector<WeightedPoint> footprint;
    const auto amountAt = [&](float distance) { return falloffAt(falloff, distance / dab.radius) * dab.pressure; };
    if (reach == Reach::Surface) {
        if (!dab.hit) return {};
        if (!geodesic_) geodesic_.emplace(state_.surface(), *state_.topology, state_.selection);
        if (!state_.assembly->hasAlternatives()) {
            for (const auto& [point, distance] : geodesic_->around(posed_, *dab.hit, dab.radius))
                footprint.push_back({point, amountAt(distance)});
            return footprint;
        }
    }
    // A point is met once for each triangle, instance or alternative that uses it.
    amounts_.resize(state_.weights.size());
    for (const auto& [point, distance] :
         reach == Reach::Surface ? onEachAlternative(dab) : inVolume(dab, reach == Reach::Projected)) {
        const float amount = amountAt(distance);
        if (amounts_[point] == 0 && amount > 0) footprint.push_back({point, 0});
        amounts_[point] = std::max(amounts_[point], amount);
    }
    for (auto& [point, amount] : footprint) amount = std::exchange(amounts_[point], 0);
    return footprint;
}

std::vector<WeightedPoint> Footprints::of(const Gradient& gradient, Falloff falloff) const {
    const glm::vec3 direction = unitOr(gradient.direction, glm::vec3(0));
    const glm::vec3 span = seenAlong(gradient.to - gradient.from, direction);
    const float length = glm::length(span);
    std::vector<WeightedPoint> footprint;
    for (VertexId point = 0; point < state_.weights.size() && length > 0; ++point) {
        if (!state_.topology->isPoint(point)) continue;
        const glm::vec3 offset = seenAlong(posed_.position(point) - gradient.from, direction);
        const float distance = gradient.radial ? glm::length(offset) : glm::dot(offset, span) / length;
        if (const float amount = falloffAt(falloff, distance / length); amount > 0)
            footprint.push_back({point, amount});
    }
    return footprint;
}

}  // namespace sinew
