#include "ui/tools/gradient_tool.h"

#include "core/ops/strokes.h"
#include "core/paint/stroke.h"

namespace sinew {

void GradientTool::press(const Pointer& pointer) {
    editor_.begin();
    const PosedSurface& posed = editor_.freezeSurface();
    const auto hit = editor_.pick(pointer.ray());
    const glm::vec3 from = hit ? hit->position : pointer.view.unproject(pointer.pixel, posed.bounds().centre());
    const Brush brush = editor_.settings().brushOf(brushNamed("draw"));
    drag_ = std::make_unique<Drag>(editor_, pointer.pixel, pointer.control != pointer.eraser ? brush.inverted() : brush,
                                   Gradient{from, from, editor_.settings().radialGradient, pointer.ray().direction});
}

void GradientTool::move(const Pointer& pointer) {
    if (!drag_) return;
    drag_->gradient.to = pointer.view.unproject(pointer.pixel, drag_->gradient.from);
    drag_->work.replace([&drag = *drag_, &before = editor_.document().committed(), &posed = editor_.surface(),
                         gradient = drag_->gradient, channels = editor_.paintedChannels()] {
        Stroke stroke(drag.work.state() = before, &posed, drag.brush, channels);
        stroke.gradient(gradient);
        drag.stats = stroke.stats();
    });
    drag_->work.hasFailed() ? release(pointer) : editor_.preview();
}

void GradientTool::release(const Pointer& /*pointer*/) {
    const std::unique_ptr<Drag> drag = std::move(drag_);
    if (!drag || !drag->work.finish(tr("Gradient"))) return;
    editor_.commit(tr("Gradient"), Journal::just(gradientStep(editor_.state(), drag->brush, editor_.paintedChannels(),
                                                              drag->gradient)));
    editor_.tell(Report::of(drag->stats));
}

void GradientTool::draw(Overlay& overlay, const Pointer& pointer, const std::optional<SurfaceHit>& /*hit*/) const {
    if (!drag_) return;
    const glm::vec4 white(1);
    overlay.outlinedPath(std::array{drag_->start, pointer.pixel}, false, white);
    overlay.dot(drag_->start, 4, white);
    const float length = glm::distance(drag_->start, pointer.pixel);
    if (drag_->gradient.radial) {
        overlay.outlinedPath(Overlay::circle(drag_->start, length), true, white);
    } else if (length > 0) {
        const glm::vec2 along = (pointer.pixel - drag_->start) / length;
        const glm::vec2 across = glm::vec2(-along.y, along.x) * 60.0f;
        for (const glm::vec2 end : {drag_->start, pointer.pixel})
            overlay.outlinedPath(std::array{end - across, end + across}, false, white);
    }
}

}  // namespace sinew
