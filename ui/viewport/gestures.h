#pragma once

#include <QObject>

#include "ui/tools/adjust_tool.h"
#include "ui/tools/gizmo.h"
#include "ui/viewport/navigator.h"

namespace sinew {

/// Decides who gets each press: the camera, the gizmo, bone picking or the tool. Mouse and pen come here alike.
class Gestures final : public QObject {
    Q_OBJECT

public:
    Gestures(Editor& editor, Navigator& navigator);

    void press(const Pointer& pointer, Qt::MouseButton button, Qt::KeyboardModifiers modifiers, bool again);
    void move(const Pointer& pointer);
    void release(const Pointer& pointer, Qt::MouseButton button);
    void cancel();

    /// Starts dragging a brush value with no button down. It ends at a click, or when the key is let go after a move.
    void adjust(AdjustTool::Value value, const Pointer& pointer);
    void keyReleased();

    bool isBusy() const { return active_ != nullptr || motion_ != Navigator::Motion::None; }
    bool isNavigating() const { return motion_ != Navigator::Motion::None; }
    /// `pointer` is null when it is outside the viewport.
    void draw(Overlay& overlay, const View& view, const Pointer* pointer, const std::optional<SurfaceHit>& hit) const;
    QString hint() const;
    const Gizmo& gizmo() const { return gizmo_; }

Q_SIGNALS:
    void hintChanged();
    /// Ctrl and the right button.
    void boneListRequested();

private:
    void followTool();
    void activate(Tool* tool);

    Editor& editor_;
    Navigator& navigator_;
    ToolKind kind_ = ToolKind::Paint;
    std::unique_ptr<Tool> tool_;
    Gizmo gizmo_;
    std::optional<AdjustTool> adjusting_;
    Tool* active_ = nullptr;
    Navigator::Motion motion_ = Navigator::Motion::None;
    Qt::MouseButton button_ = Qt::NoButton;
    glm::vec2 last_{0};
    float travelled_ = 0;
};

}  // namespace sinew
