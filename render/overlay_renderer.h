#pragma once

#include "render/canvas.h"
#include "render/overlay.h"
#include "render/view.h"

namespace sinew {

class OverlayRenderer {
public:
    explicit OverlayRenderer(Gl& gl);
    /// Into the bound framebuffer. The rings lie on the depth of `scene`.
    void draw(const Overlay& overlay, const View& view, Canvas& scene);

private:
    void drawRing(const Overlay::Ring& ring, const View& view);

    Gl& gl_;
    Program shapeProgram_;
    Program ringProgram_;
    Buffer buffer_;
    VertexArray shapes_;
    VertexArray nothing_;
};

}  // namespace sinew
