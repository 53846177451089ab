#include "ui/tools/paint_tool.h"

#include "core/ops/strokes.h"
#include "ui/widgets/text.h"

namespace sinew {

Brush PaintTool::brushFor(const Pointer& pointer) const {
    const ToolSettings& settings = editor_.settings();
    const Brush brush = settings.brushOf(pointer.shift ? brushNamed("smooth") : *settings.brush.type);
    return pointer.control != pointer.eraser ? brush.inverted() : brush;
}

void PaintTool::press(const Pointer& pointer) {
    auto started = attempt("", [&] { return std::make_unique<Painting>(editor_, brushFor(pointer)); });
    if (!started) {
        editor_.cancel();
        editor_.warn(qt(started.error()));
        return;
    }
    painting_ = std::move(*started);
    move(pointer);
}

void PaintTool::move(const Pointer& pointer) {
    if (!painting_) return;
    for (const Dab& dab : painting_->path.advanceTo(pointer, editor_)) {
        if (!dab.hit && painting_->brush.reach == Reach::Surface) continue;
        painting_->work.add([&stroke = painting_->stroke.value(), dab] { stroke.dab(dab); });
        painting_->dabs.push_back(dab);
    }
    editor_.preview();
}

void PaintTool::release(const Pointer& /*pointer*/) {
    const std::unique_ptr<Painting> painting = std::move(painting_);
    if (!painting || !painting->work.finish(titled(painting->brush.type->name))) return;
    const Report report = reportOf(painting->stroke.value());
    editor_.commit(
        titled(painting->brush.type->name),
        Journal::just(strokeStep(editor_.state(), painting->brush, editor_.paintedChannels(), painting->dabs)));
    editor_.tell(report);
    explainNoEffect(*painting, report.stats);
}

void PaintTool::explainNoEffect(const Painting& painting, const EditStats& stats) {
    const State& state = editor_.state();
    const auto onMesh = std::ranges::find_if(painting.dabs, [](const Dab& dab) { return dab.hit.has_value(); });
    if (stats.reached > 0 || onMesh == painting.dabs.end()) return;
    const Instance& instance = state.skeleton->instances[onMesh->hit.value().instance];
    if (!instance.skinned()) {
        editor_.warn(tr("\"%1\" has no skin, so it has no weights to paint. Select it and choose Weights > Bind.")
                         .arg(qt(instance.name)));
    } else if (state.selection.count() > 0) {
        editor_.warn(tr("The stroke was outside the selection. Choose Select > None to paint everywhere."));
    } else if (state.rules.mask != kNone) {
        editor_.warn(tr("The stroke was outside the mask \"%1\". Set Mask to None to paint everywhere.")
                         .arg(qt(state.masks[state.rules.mask].name)));
    } else {
        editor_.warn(painting.brush.strength > 0 ? tr("No vertex was inside the brush. Make its radius larger.")
                                                 : tr("The brush's strength is 0."));
    }
}

void PaintTool::draw(Overlay& overlay, const Pointer& pointer, const std::optional<SurfaceHit>& hit) const {
    const Brush brush = painting_ ? painting_->brush : brushFor(pointer);
    const std::string& name = brush.type->name;
    glm::vec3 colour = name == "smooth" ? glm::vec3(0.6f, 0.95f, 1) : glm::vec3(1);
    if (name == "subtract" || (name == "draw" && brush.weight == 0)) colour = {1, 0.8f, 0.45f};
    if (!brush.type->allBones && editor_.state().isLocked(editor_.paintedChannels().front())) colour = {1, 0.35f, 0.3f};
    drawBrushRing(overlay, pointer, brush.reach == Reach::Projected ? std::nullopt : hit,
                  editor_.settings().radiusPixels, colour);
}

QString PaintTool::hint() const { return tr("Drag: paint   Ctrl: invert   Shift: smooth"); }

}  // namespace sinew
