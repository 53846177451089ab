#include "ui/viewport/gestures.h"

#include "ui/tools/pick_tools.h"

namespace sinew {

Gestures::Gestures(Editor& editor, Navigator& navigator)
    : editor_(editor), navigator_(navigator), tool_(makeTool(kind_, editor)), gizmo_(editor) {
    connect(&editor, &Editor::interrupted, this, &Gestures::cancel);
    connect(&editor, &Editor::settingsChanged, this, &Gestures::followTool);
    connect(&editor, &Editor::opened, this, [this] { tool_ = makeTool(kind_, editor_); });
}

void Gestures::followTool() {
    if (editor_.settings().tool != kind_) {
        kind_ = editor_.settings().tool;
        cancel();
        tool_ = makeTool(kind_, editor_);
    }
    Q_EMIT hintChanged();
}

void Gestures::activate(Tool* tool) {
    active_ = tool;
    Q_EMIT hintChanged();
}

void Gestures::press(const Pointer& pointer, Qt::MouseButton button, Qt::KeyboardModifiers modifiers, bool again) {
    if (isBusy()) {
        if (button == Qt::RightButton) cancel();
        // A drag that starts now ends the adjusting when it is released.
        if (active_ != nullptr && adjusting_ && button == Qt::LeftButton) button_ = button;
        return;
    }
    button_ = button;
    last_ = pointer.pixel;
    travelled_ = 0;
    motion_ = navigator_.motionFor(button, modifiers);
    if (motion_ != Navigator::Motion::None) return;
    if (button == Qt::RightButton && !pointer.control) pickBone(editor_, pointer);
    if (button != Qt::LeftButton) return;
    if (!editor_.hasBones() && !editor_.settings().selects()) {
        editor_.warn(tr("There is no bone to paint yet. Use Weights > Fit and Transfer from File."));
        return;
    }
    activate(gizmo_.handleAt(pointer) ? static_cast<Tool*>(&gizmo_) : tool_.get());
    again ? active_->pressAgain(pointer) : active_->press(pointer);
}

void Gestures::move(const Pointer& pointer) {
    const glm::vec2 step = pointer.pixel - std::exchange(last_, pointer.pixel);
    travelled_ += glm::length(step);
    navigator_.drag(motion_, step, pointer.view);
    if (active_ != nullptr) active_->move(pointer);
}

void Gestures::release(const Pointer& pointer, Qt::MouseButton button) {
    if (button != button_) return;
    button_ = Qt::NoButton;
    const bool clicked = std::exchange(motion_, Navigator::Motion::None) != Navigator::Motion::None && travelled_ < 3;
    if (clicked && button == Qt::LeftButton) pickBone(editor_, pointer);
    if (button == Qt::RightButton && pointer.control) Q_EMIT boneListRequested();
    Tool* tool = active_;
    activate(nullptr);
    if (tool != nullptr) tool->release(pointer);
    adjusting_.reset();
}

void Gestures::cancel() {
    motion_ = Navigator::Motion::None;
    Tool* tool = active_;
    if (tool == nullptr) return;
    activate(nullptr);
    tool->cancel();
    adjusting_.reset();
    editor_.cancel();
}

void Gestures::adjust(AdjustTool::Value value, const Pointer& pointer) {
    if (isBusy()) return;
    activate(&adjusting_.emplace(editor_, value));
    active_->press(pointer);
}

void Gestures::keyReleased() {
    if (!adjusting_ || !adjusting_->hasMoved() || button_ != Qt::NoButton) return;
    activate(nullptr);
    adjusting_.reset();
}

void Gestures::draw(Overlay& overlay, const View& view, const Pointer* pointer,
                    const std::optional<SurfaceHit>& hit) const {
    if (active_ == nullptr || active_ == &gizmo_) gizmo_.drawHandles(overlay, view, isNavigating() ? nullptr : pointer);
    if (pointer == nullptr || isNavigating()) return;
    if (active_ != nullptr) {
        active_->draw(overlay, *pointer, hit);
    } else if (!gizmo_.handleAt(*pointer) && (editor_.hasBones() || editor_.settings().selects())) {
        tool_->draw(overlay, *pointer, hit);
    }
}

QString Gestures::hint() const {
    if (active_ != nullptr && active_ != tool_.get()) return active_->hint();
    return tool_->hint() + "   " +
           (editor_.settings().keymap == Keymap::Maya ? tr("Right-click: bone   Alt-drag: orbit")
                                                      : tr("Right-click: bone   Middle-drag: orbit"));
}

}  // namespace sinew
