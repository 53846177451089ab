#pragma once

#include <QInputEvent>

#include "ui/session/editor.h"
#include "ui/viewport/camera.h"

namespace sinew {

/// Moves the camera by drags, the wheel and commands.
class Navigator {
public:
    enum class Motion : uint8_t { None, Orbit, Pan, Zoom };

    explicit Navigator(Editor& editor) : editor_(editor) {}

    /// The camera move that a press starts. Alt with the left button works in both presets, for pens and trackpads.
    Motion motionFor(Qt::MouseButton button, Qt::KeyboardModifiers modifiers) const;
    void drag(Motion motion, glm::vec2 pixels, const View& view);
    /// Toward what is under the pixel. Positive steps zoom in.
    void zoomAt(glm::vec2 pixel, float steps, const View& view);
    /// A wheel zooms, toward the mesh if `picks`. Two fingers orbit, with Shift they pan, and with Ctrl they zoom.
    void scroll(const QWheelEvent& event, const View& view, bool picks);

    /// All that is shown.
    void frameAll(glm::vec2 sizePixels);
    /// The selection, or else the part that the active bone moves.
    void frameSelected(glm::vec2 sizePixels);

    void turnToward(VertexId vertex);

    Camera camera;

private:
    float sceneSize() const { return std::max(editor_.state().rig->bindBounds.diagonal(), 1e-6f); }
    void zoomToward(glm::vec3 place, float steps) { camera.zoom(std::pow(0.85f, steps), place, sceneSize()); }
    bool isOfTwoFingers(const QWheelEvent& event);
    Box boundsWhere(const std::function<bool(VertexId)>& counts);

    Editor& editor_;
    std::optional<quint64> lastSwipe_;
};

}  // namespace sinew
