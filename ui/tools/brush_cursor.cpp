#include "ui/tools/brush_cursor.h"

namespace sinew {
namespace {

float radiusPixels(const Pointer& pointer, const ToolSettings& settings) {
    return std::max(1.0f, settings.radiusPixels * (settings.pressureSetsRadius ? pointer.pressure : 1));
}

}  // namespace

void drawBrushRing(Overlay& overlay, const Pointer& pointer, const std::optional<SurfaceHit>& hit, float radiusPixels,
                   glm::vec3 colour) {
    const std::vector<glm::vec2> circle = Overlay::circle(pointer.pixel, radiusPixels);
    if (!hit) {
        overlay.outlinedPath(circle, true, {colour, 0.8f});
        return;
    }
    overlay.path(circle, true, 1, {colour, 0.22f});
    overlay.rings.push_back({hit->position, radiusPixels * pointer.view.metresPerPixel(hit->position), colour});
}

Dab DabPath::dabAt(const Pointer& pointer, Editor& editor) {
    const Ray ray = pointer.ray();
    Dab dab{.pressure = editor.settings().pressureSetsStrength ? pointer.pressure : 1,
            .direction = ray.direction,
            .hit = editor.pick(ray)};
    if (dab.hit) lastOnSurface_ = dab.hit->position;
    // Off the mesh, the brush goes on at the depth that it last had.
    dab.centre =
        dab.hit ? dab.hit->position
                : pointer.view.unproject(pointer.pixel, lastOnSurface_.value_or(editor.surface().bounds().centre()));
    dab.radius = radiusPixels(pointer, editor.settings()) * pointer.view.metresPerPixel(dab.centre);
    return dab;
}

std::vector<Dab> DabPath::advanceTo(const Pointer& pointer, Editor& editor) {
    if (!last_) return {dabAt(last_.emplace(pointer), editor)};
    const Pointer from = *last_;
    const float spacing = std::max(1.0f, 0.25f * radiusPixels(pointer, editor.settings()));
    const float distance = glm::distance(from.pixel, pointer.pixel);
    const bool pressesHarder = !even_ && pointer.pressure > from.pressure;
    const int count = std::max(int(even_ ? distance / spacing : std::ceil(distance / spacing)), int(pressesHarder));
    std::vector<Dab> dabs;
    for (int i = 1; i <= count; ++i) {
        const float fraction = even_ ? float(i) * spacing / distance : float(i) / float(count);
        Pointer& at = last_.emplace(pointer);
        at.pixel = glm::mix(from.pixel, pointer.pixel, fraction);
        at.pressure = glm::mix(from.pressure, pointer.pressure, fraction);
        dabs.push_back(dabAt(at, editor));
    }
    return dabs;
}

}  // namespace sinew
