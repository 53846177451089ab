#include "ui/tools/nudge_tool.h"

namespace sinew {

void NudgeTool::press(const Pointer& pointer) {
    const auto hit = editor_.pick(pointer.ray());
    if (!hit) return;
    drag_ = std::make_unique<Drag>(editor_);
    drag_->dab = {.centre = hit->position,
                  .radius = editor_.settings().radiusPixels * pointer.view.metresPerPixel(hit->position),
                  .hit = hit};
    drag_->points = Footprints(drag_->work.state(), editor_.freezeSurface()).ofNudge(drag_->dab);
    drag_->start = pointer.pixel;
}

void NudgeTool::move(const Pointer& pointer) {
    if (!drag_) return;
    drag_->offset = pointer.view.unproject(pointer.pixel, drag_->dab.centre) - drag_->dab.centre;
    drag_->work.replace(
        [&drag = *drag_, offset = drag_->offset] { drag.result = drag.fixer.value().nudge(drag.points, offset); });
    editor_.preview();
}

void NudgeTool::release(const Pointer& /*pointer*/) {
    const std::unique_ptr<Drag> drag = std::move(drag_);
    if (!drag || !drag->work.finish(tr("Nudge"))) return;
    editor_.commit(tr("Nudge"), Journal::just(Step{"nudge", {}}
                                                  .with("at", drag->dab.centre)
                                                  .with("by", drag->offset)
                                                  .with("radius", drag->dab.radius / kMillimetre)));
    editor_.tell(Report::of(drag->result.stats, drag->result.explanations()));
}

void NudgeTool::draw(Overlay& overlay, const Pointer& pointer, const std::optional<SurfaceHit>& hit) const {
    if (!drag_) {
        drawBrushRing(overlay, pointer, hit, editor_.settings().radiusPixels);
        return;
    }
    overlay.outlinedPath(std::array{drag_->start, pointer.pixel}, false, glm::vec4(1));
    overlay.dot(pointer.pixel, 3, glm::vec4(1));
}

}  // namespace sinew
