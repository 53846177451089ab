#include "render/renderer.h"

#include "core/base/phrase.h"

namespace sinew {

using Run = SurfaceRenderer::Run;

Renderer::Renderer(std::shared_ptr<const Rig> rig)
    : gl_(currentGl()),
      rig_(std::move(rig)),
      surface_(gl_, *rig_),
      grid_(gl_, rig_->bindBounds),
      overlays_(gl_),
      dirty_(rig_->surface),
      mostSamples_(limitOf(gl_, GL_MAX_SAMPLES)) {}

void Renderer::drawChanges(const Frame& frame, std::span<const uint32_t> pages) {
    const Projection projection = frame.view.projection();
    const Rect dirty = dirty_.of(frame.state, frame.evaluated, projection, pages, surface_.buffers().revaluedPages());
    const Rect area = Rect{dirty.low - SurfaceRenderer::kMarkReach, dirty.high + SurfaceRenderer::kMarkReach}.clippedTo(
        projection.screen());
    if (!area.empty()) drawScene(frame, runsIn(area, projection), area);
}

std::vector<Run> Renderer::runsIn(const Rect& area, const Projection& projection) const {
    const Rect reach{area.low - SurfaceRenderer::kMarkReach - 1.0f, area.high + SurfaceRenderer::kMarkReach + 1.0f};
    std::vector<Run> runs;
    for (const auto& [instance, patch, bounds] : dirty_.patches()) {
        if (!projection.toScreen(bounds).overlaps(reach)) continue;
        const bool continues = !runs.empty() && runs.back().instance == instance && runs.back().patches.end == patch;
        if (!continues) runs.push_back({instance, {patch, patch}});
        ++runs.back().patches.end;
    }
    return runs;
}

void Renderer::drawScene(const Frame& frame, std::span<const Run> runs, const Rect& area) {
    const glm::ivec2 size = frame.view.deviceSize();
    const glm::vec2 scale = glm::vec2(size) / frame.view.sizePixels;
    const glm::ivec2 low = glm::floor(area.low * scale);
    const glm::ivec2 high = glm::ceil(area.high * scale);
    Canvas& canvas = canvas_.value();
    canvas.beginDrawing();
    gl_.glEnable(GL_SCISSOR_TEST);
    const auto cutTo = [&](int margin) {
        gl_.glScissor(low.x - margin, size.y - high.y - margin, high.x - low.x + 2 * margin,
                      high.y - low.y + 2 * margin);
    };
    // Mesa's scissor cuts through the samples of the outermost pixels, so those are drawn but not kept.
    cutTo(frame.display.smoothEdges ? 1 : 0);
    gl_.glEnable(GL_DEPTH_TEST);
    gl_.glDepthFunc(GL_LEQUAL);
    gl_.glClearColor(kBackgroundColour.r, kBackgroundColour.g, kBackgroundColour.b, 1);
    gl_.glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    surface_.draw(runs, frame.state, frame.display, frame.view);
    if (frame.display.grid) grid_.draw(frame.view.projection().worldToClip);
    cutTo(0);
    canvas.endDrawing();
    gl_.glDisable(GL_DEPTH_TEST);
    gl_.glDisable(GL_SCISSOR_TEST);
    for (const Run& run : runs) drawnPatches_ += run.patches.size();
}

GLenum Renderer::draw(const Frame& frame, const Overlay& overlay, GLuint framebuffer) {
    gl_.glGetError();  // One that is not ours.
    const State& state = frame.state;
    const int samples = frame.display.smoothEdges && mostSamples_ > 1 ? std::min(4, mostSamples_) : 0;
    if (!canvas_ || !canvas_->is(frame.view.deviceSize(), samples)) {
        if (!canvas_.emplace(gl_, frame.view.deviceSize(), samples).isComplete())
            throw Error(phrase("the graphics driver could not make room for the picture"));
    }
    gl_.glDisable(GL_BLEND);
    gl_.glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);

    const std::vector<uint32_t> pages = surface_.buffers().update(state, frame.evaluated, frame.display, frame.opened);
    const Setting setting{frame.evaluated,
                          frame.display,
                          frame.view,
                          state.rules.influenceLimit,
                          surface_.buffers().showsValues(),
                          state.selection.count() > 0,
                          state.selection.count() <= SurfaceRenderer::kFewSelected};
    // Finding the part takes skinning on the CPU, which pays only for about as much as a dab changes.
    const bool muchChanged = pages.size() > 96 + state.weights.pages.size() / 12;

    if (std::exchange(setting_, setting) != setting || muchChanged) {
        std::vector<Run> runs;
        for (InstanceId instance = 0; instance < state.skeleton->instances.size(); ++instance) {
            const MeshId mesh = state.skeleton->instances[instance].mesh;
            if (state.isShown(mesh)) runs.push_back({instance, rig_->surface.meshes[mesh].patches});
        }
        drawScene(frame, runs, frame.view.projection().screen());
    } else if (!pages.empty()) {
        drawChanges(frame, pages);
    }
    dirty_.markDrawn(state);

    canvas_->copyTo(framebuffer);
    gl_.glViewport(0, 0, frame.view.deviceSize().x, frame.view.deviceSize().y);
    overlays_.draw(overlay, frame.view, *canvas_);
    gl_.glActiveTexture(GL_TEXTURE0);
    gl_.glBindVertexArray(0);
    const GLenum error = gl_.glGetError();
    if (error == GL_OUT_OF_MEMORY) throw Error(phrase("the graphics card is out of memory"));
    return error;
}

}  // namespace sinew
