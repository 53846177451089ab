#include "core/paint/brushes/catalogue.h"

namespace sinew {
namespace {

float valueUpstream(const DabContext& dab, VertexId point) {
    const SkinView skin = dab.target.skin();
    const std::vector<glm::vec3>& bind = skin.rig.bindPositions;
    const glm::vec3 source = bind[point] - dab.travel;
    // Walk the edges to where the brush came from, and read between the last two points.
    for (;;) {
        VertexId next = point;
        float nearest = glm::distance(bind[point], source) * 0.999f;
        float along = 0;
        for (const VertexId neighbour : skin.topology.neighbours[point]) {
            const float fraction = closestOnSegment(source, bind[point], bind[neighbour]);
            const float distance = glm::distance(glm::mix(bind[point], bind[neighbour], fraction), source);
            if (distance >= nearest) continue;
            nearest = distance;
            next = neighbour;
            along = fraction;
        }
        if (along < 1) return glm::mix(dab.valueAt(point), dab.valueAt(next), along);
        point = next;
    }
}

}  // namespace

BrushType smearBrush() {
    return {
        .name = "smear",
        .label = "Smear",
        .help = "Drag the bone's weight along",
        .strength = 0.7f,
        .piles = true,
        .needsDrag = true,
        .editFor =
            [](const DabContext& dab) {
                return dab.changing(
                    [dab](VertexId point, float amount) { return Change::towards(valueUpstream(dab, point), amount); });
            },
    };
}

}  // namespace sinew
