#include "ui/tools/select_tool.h"

#include "core/select/screen_query.h"

namespace sinew {

SelectMode SelectTool::modeFor(const Pointer& pointer) const {
    const bool subtracts = pointer.control || pointer.eraser;
    if (pointer.shift) return subtracts ? SelectMode::Intersect : SelectMode::Add;
    return subtracts ? SelectMode::Subtract : editor_.settings().selectMode;
}

void SelectTool::press(const Pointer& pointer) {
    beforeClick_ = editor_.begin().selection;
    drag_ = std::make_unique<Drag>();
    drag_->mode = modeFor(pointer);
    drag_->path = {pointer.pixel};
    if (sweeps()) move(pointer);
}

void SelectTool::pressAgain(const Pointer& pointer) {
    const auto hit = editor_.pick(pointer.ray());
    if (!hit || sweeps()) {
        press(pointer);
        return;
    }
    const State& state = editor_.state();
    const Triangle corners = state.surface().triangles[hit->triangle];
    const auto lengthOf = [&](int side) {
        return glm::distance(state.rig->bindPositions[corners[side]],
                             state.rig->bindPositions[corners[(side + 1) % 3]]);
    };
    // A file of triangles does not say which side was cut across a quad; it is mostly the longest.
    int edges = state.surface().polygonEdges[hit->triangle];
    if (edges == 7) edges ^= 1 << std::ranges::max({0, 1, 2}, {}, lengthOf);
    const auto distanceTo = [&](int side) {
        if ((edges >> side & 1) == 0) return kInfinity;
        return distanceToSegment(hit->position, editor_.surface().position(corners[side], hit->instance),
                                 editor_.surface().position(corners[(side + 1) % 3], hit->instance));
    };
    const int side = std::ranges::min({0, 1, 2}, {}, distanceTo);
    const Triangle points = state.topology->pointsOf(corners);
    // The first click of the two has already picked a vertex.
    editor_.begin().selection = beforeClick_.value_or(state.selection);
    finish(state.expander().loopThrough(points[side], points[(side + 1) % 3]), modeFor(pointer));
}

std::vector<VertexId> SelectTool::sweep(Drag& drag, const Pointer& pointer) {
    const State& state = editor_.state();
    const ToolSettings& settings = editor_.settings();
    if (kind_ == ToolKind::SelectCircle) {
        return verticesInShape(editor_.surface(), *state.topology, state.selection, pointer.view.projection(),
                               ScreenShape::circle(drag.path.back(), pointer.pixel, settings.radiusPixels),
                               settings.selectThrough);
    }
    if (!drag.footprints) drag.footprints.emplace(state, editor_.surface());
    std::vector<VertexId> points;
    for (Dab dab : drag.dabs.advanceTo(pointer, editor_)) {
        dab.pressure = 1;
        for (const WeightedPoint& reached :
             drag.footprints->of(dab, settings.selectThrough ? Reach::Projected : Reach::Surface, Falloff::Constant)) {
            points.push_back(reached.point);
        }
    }
    return state.expander().withCopies(points);
}

void SelectTool::move(const Pointer& pointer) {
    if (!drag_) return;
    if (sweeps()) {
        State& draft = editor_.begin();
        const bool first = drag_->isFound.empty();
        drag_->isFound.resize(draft.selection.size());
        const size_t known = drag_->found.size();
        for (const VertexId vertex : sweep(*drag_, pointer)) {
            if (!drag_->isFound[vertex]) drag_->found.push_back(vertex);
            drag_->isFound[vertex] = true;
        }
        // Only what is new is applied, so that a step costs what the brush covers. The soft edge waits for the release.
        std::vector<VertexId> fresh(drag_->found.begin() + ptrdiff_t(known), drag_->found.end());
        const Selection& before = editor_.document().committed().selection;
        if (drag_->mode == SelectMode::Intersect)
            std::erase_if(fresh, [&](VertexId vertex) { return !before.isSelected(vertex); });
        const bool startsOver = drag_->mode == SelectMode::Replace || drag_->mode == SelectMode::Intersect;
        const SelectMode ongoing = first ? SelectMode::Replace : SelectMode::Add;
        draft.selection.combine(fresh, startsOver ? ongoing : drag_->mode);
    }
    if (kind_ == ToolKind::SelectBox) drag_->path.resize(1);
    drag_->path.push_back(pointer.pixel);
    editor_.preview();
}

std::vector<VertexId> SelectTool::enclosed(const Drag& drag, const Pointer& pointer) {
    const State& state = editor_.state();
    const ScreenShape shape = kind_ == ToolKind::SelectBox ? ScreenShape::box(drag.path.front(), pointer.pixel)
                                                           : ScreenShape::lasso(drag.path);
    constexpr float kClickPixels = 3;
    const auto nearStart = [&](glm::vec2 pixel) { return glm::distance(pixel, drag.path.front()) < kClickPixels; };
    if (!nearStart(pointer.pixel) || !std::ranges::all_of(drag.path, nearStart)) {
        return verticesInShape(editor_.surface(), *state.topology, state.selection, pointer.view.projection(), shape,
                               editor_.settings().selectThrough);
    }
    const auto hit = editor_.pick(pointer.ray());
    return hit ? state.expander().withCopies(std::array{editor_.surface().nearestVertex(*hit)})
               : std::vector<VertexId>{};
}

void SelectTool::release(const Pointer& pointer) {
    const std::unique_ptr<Drag> drag = std::move(drag_);
    if (!drag) return;
    editor_.begin().selection = editor_.document().committed().selection;
    finish(sweeps() ? drag->found : enclosed(*drag, pointer), drag->mode);
}

void SelectTool::finish(std::span<const VertexId> vertices, SelectMode mode) {
    State& draft = editor_.begin();
    draft.select(vertices, mode);
    editor_.commit(tr("Select"), Journal::selecting(draft));
    editor_.say({});
}

void SelectTool::draw(Overlay& overlay, const Pointer& pointer, const std::optional<SurfaceHit>& hit) const {
    if (sweeps()) {
        const bool onSurface = kind_ == ToolKind::SelectBrush && !editor_.settings().selectThrough;
        drawBrushRing(overlay, pointer, onSurface ? hit : std::nullopt, editor_.settings().radiusPixels,
                      kSelectionColour);
        return;
    }
    if (!drag_) return;
    std::vector<glm::vec2> outline = drag_->path;
    if (kind_ == ToolKind::SelectBox)
        outline = {
            outline.front(), {outline.front().x, pointer.pixel.y}, pointer.pixel, {pointer.pixel.x, outline.front().y}};
    overlay.outlinedPath(outline, true, {kSelectionColour, 1});
}

QString SelectTool::hint() const {
    const QString modes = tr("Drag: select   Shift: add   Ctrl: subtract   Both: intersect");
    return sweeps() ? modes : modes + "   " + tr("Double-click: loop");
}

}  // namespace sinew
