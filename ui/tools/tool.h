#pragma once

#include <QCoreApplication>

#include "render/overlay.h"
#include "render/view.h"
#include "ui/session/editor.h"

namespace sinew {

/// A mouse or a pen, over a view.
struct Pointer {
    View view;
    glm::vec2 pixel{0};
    float pressure = 1;
    bool eraser = false;
    bool shift = false;
    bool control = false;

    Ray ray() const { return view.projection().rayThrough(pixel); }
};

/// Turns gestures into edits. A gesture is a press(), any number of move()s, and a release() or cancel().
class Tool {
public:
    explicit Tool(Editor& editor) : editor_(editor) {}
    virtual ~Tool() = default;

    virtual void press(const Pointer& pointer) = 0;
    virtual void move(const Pointer& /*pointer*/) {}
    virtual void release(const Pointer& /*pointer*/) {}
    /// The editor drops the draft; this drops whatever refers to it.
    virtual void cancel() {}
    /// The second press of a double click.
    virtual void pressAgain(const Pointer& pointer) { press(pointer); }

    /// Draws the cursor. `hit` is what is under the pointer.
    virtual void draw(Overlay& /*overlay*/, const Pointer& /*pointer*/,
                      const std::optional<SurfaceHit>& /*hit*/) const {}
    /// What the left button does now, for the status bar.
    virtual QString hint() const = 0;

protected:
    Editor& editor_;
};

std::unique_ptr<Tool> makeTool(ToolKind kind, Editor& editor);

}  // namespace sinew
