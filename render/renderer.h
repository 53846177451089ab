#pragma once

#include "core/deform/posed_surface.h"
#include "render/dirty_region.h"
#include "render/grid.h"
#include "render/overlay_renderer.h"
#include "render/surface_renderer.h"

namespace sinew {

struct Frame {
    const State& state;
    std::shared_ptr<const EvaluatedPose> evaluated;
    const State& opened;
    const DisplayOptions& display;
    View view;
};

/// Draws one rig. The surface is kept as a picture, of which a dab redraws only the part that it moved;
/// the skeleton and the cursor go on top of a copy.
class Renderer {
public:
    /// Throws Error if the current context cannot do it.
    explicit Renderer(std::shared_ptr<const Rig> rig);

    /// Returns any lesser error that OpenGL reported. Throws Error if there is no picture, and is then of no more use.
    GLenum draw(const Frame& frame, const Overlay& overlay, GLuint framebuffer);

    SurfaceRenderer& surface() { return surface_; }
    /// How many patches all frames so far have drawn.
    size_t drawnPatches() const { return drawnPatches_; }

private:
    /// All that the whole picture depends on.
    struct Setting {
        std::shared_ptr<const EvaluatedPose> evaluated;
        DisplayOptions display;
        View view;
        uint32_t influenceLimit = 0;
        bool showsValues = false;
        bool anySelected = false;
        bool fewSelected = false;

        bool operator==(const Setting&) const = default;
    };

    void drawChanges(const Frame& frame, std::span<const uint32_t> pages);
    std::vector<SurfaceRenderer::Run> runsIn(const Rect& area, const Projection& projection) const;
    void drawScene(const Frame& frame, std::span<const SurfaceRenderer::Run> runs, const Rect& area);

    Gl& gl_;
    std::shared_ptr<const Rig> rig_;
    SurfaceRenderer surface_;
    Grid grid_;
    OverlayRenderer overlays_;
    std::optional<Canvas> canvas_;
    Setting setting_;
    DirtyRegion dirty_;
    int mostSamples_;
    size_t drawnPatches_ = 0;
};

}  // namespace sinew
