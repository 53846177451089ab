#include "render/overlay_renderer.h"

#include <glm/gtc/matrix_transform.hpp>

namespace sinew {

OverlayRenderer::OverlayRenderer(Gl& gl)
    : gl_(gl),
      shapeProgram_(gl, {"overlay.vert"}, {"overlay.frag"}),
      ringProgram_(gl, {"ring.vert"}, {"ring.frag"}),
      buffer_(gl),
      shapes_(gl),
      nothing_(gl) {
    using Vertex = Overlay::Vertex;
    shapes_.attribute(0, buffer_, 2, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, pixel));
    shapes_.attribute(1, buffer_, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, shape));
    shapes_.attribute(2, buffer_, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, colour));
}

void OverlayRenderer::drawRing(const Overlay::Ring& ring, const View& view) {
    const Projection projection = view.projection();
    const auto centre = projection.toScreen(ring.centre);
    if (!centre || !(ring.radius > 0)) return;
    const float pixel = view.metresPerPixel(ring.centre);
    // Perspective makes a ball look a little larger than its radius.
    const float reach = ring.radius / pixel * (view.isPerspective() ? 1.25f : 1) + 4;
    const auto toClip = [&](glm::vec2 at) { return (at / view.sizePixels * 2.0f - 1.0f) * glm::vec2(1, -1); };
    const glm::dmat4 brushToWorld =
        glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(ring.centre)), glm::dvec3(ring.radius));
    ringProgram_.set("area", glm::vec4(toClip(glm::vec2(*centre) - reach), toClip(glm::vec2(*centre) + reach)));
    ringProgram_.set("clipToBrush", glm::mat4(glm::inverse(glm::dmat4(projection.worldToClip) * brushToWorld)));
    ringProgram_.set("pixelSize", pixel / ring.radius / view.pixelRatio);
    ringProgram_.set("ringColour", ring.colour);
    gl_.glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void OverlayRenderer::draw(const Overlay& overlay, const View& view, Canvas& scene) {
    gl_.glEnable(GL_BLEND);
    if (!overlay.vertices().empty()) {
        shapeProgram_.use();
        shapeProgram_.set("sizePixels", view.sizePixels);
        shapeProgram_.set("pixelRatio", view.pixelRatio);
        buffer_.assign(overlay.vertices());
        shapes_.bind();
        gl_.glDrawArrays(GL_TRIANGLES, 0, GLsizei(overlay.vertices().size()));
    }
    ringProgram_.use();
    scene.bindDepth(0);
    nothing_.bind();
    for (const Overlay::Ring& ring : overlay.rings) drawRing(ring, view);
    gl_.glDisable(GL_BLEND);
}

}  // namespace sinew
