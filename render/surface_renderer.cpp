#include "render/surface_renderer.h"

#include <bit>

#include "core/base/parallel.h"
#include "render/material_image.h"

namespace sinew {
namespace {

/// The patch's polygon edges as pairs of corners, or its vertices, each once.
std::vector<uint32_t> elementsOf(const Surface& surface, const Patch& patch, bool edges) {
    std::vector<std::pair<uint32_t, uint32_t>> found;
    for (uint32_t triangle = patch.triangles.begin; triangle < patch.triangles.end; ++triangle) {
        const Triangle& corners = surface.cornerTriangles[triangle];
        for (int side = 0; side < 3; ++side) {
            if (!edges || (surface.polygonEdges[triangle] >> side & 1) != 0)
                found.emplace_back(std::minmax(corners[side], corners[edges ? (side + 1) % 3 : side]));
        }
    }
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    std::vector<uint32_t> indices;
    for (const auto& [first, second] : found) {
        indices.push_back(first);
        if (edges) indices.push_back(second);
    }
    return indices;
}

float typicalEdgeLength(const Rig& rig) {
    std::vector<float> lengths{0};
    for (size_t i = 0; i < rig.surface.triangles.size(); i += 1 + rig.surface.triangles.size() / 1000) {
        lengths.push_back(glm::distance(rig.bindPositions[rig.surface.triangles[i][0]],
                                        rig.bindPositions[rig.surface.triangles[i][1]]));
    }
    std::ranges::sort(lengths);
    return lengths[lengths.size() / 2];
}

}  // namespace

SurfaceRenderer::SurfaceRenderer(Gl& gl, const Rig& rig)
    : gl_(gl),
      rig_(rig),
      buffers_(gl, rig.surface),
      faceProgram_(gl, {"skin.glsl", "surface.vert"}, {"surface.frag"}, "worldPosition"),
      triangles_(gl),
      edges_(gl),
      points_(gl),
      edgeMetres_(typicalEdgeLength(rig)) {
    triangles_.assign(rig.surface.cornerTriangles);
}

void SurfaceRenderer::draw(std::span<const Run> runs, const State& state, const DisplayOptions& display,
                           const View& view) {
    if (state.selection.hiddenCount() > 0) gl_.glEnable(GL_CLIP_DISTANCE0);
    drawFaces(runs, state, display, view);
    if (display.wireframe || display.vertices || state.selection.count() > 0) drawMarks(runs, state, display, view);
    gl_.glDisable(GL_CLIP_DISTANCE0);
}

void SurfaceRenderer::useMaterial(Program& program, uint32_t material) {
    const Material& used = rig_.materials[material];
    if (!textureOfMaterial_.contains(material)) {
        const auto [entry, isNew] = textures_.try_emplace({used.textureBytes, used.opacityBytes});
        QImage image = isNew ? imageOf(used) : QImage();
        if (const int most = limitOf(gl_, GL_MAX_TEXTURE_SIZE); std::max(image.width(), image.height()) > most)
            image = image.scaled(image.size().boundedTo({most, most}), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        if (!image.isNull()) {
            entry->second = std::make_unique<QOpenGLTexture>(image.transformed(QTransform::fromScale(1, -1)));
            entry->second->setMinMagFilters(QOpenGLTexture::LinearMipMapLinear, QOpenGLTexture::Linear);
        }
        textureOfMaterial_[material] = entry->second.get();
    }
    QOpenGLTexture* texture = textureOfMaterial_[material];
    if (texture != nullptr) texture->bind(SkinBuffers::kFirstFreeUnit);
    program.set("hasTexture", texture != nullptr);
    program.set("isCutOut", texture != nullptr && used.isCutOut);
    program.set("materialColour", glm::pow(used.colour, glm::vec3(1 / 2.2f)));
}

void SurfaceRenderer::drawFaces(std::span<const Run> runs, const State& state, const DisplayOptions& display,
                                const View& view) {
    const bool byMaterial = display.shading == Shading::Material;
    // A shader that may discard is slower even where it does not, so the weights have one without.
    if (byMaterial && !cutOutProgram_)
        cutOutProgram_.emplace(gl_, QStringList{"skin.glsl", "surface.vert"},
                               QStringList{"cut_out.glsl", "surface.frag"});
    Program& program = byMaterial ? *cutOutProgram_ : faceProgram_;
    program.use();
    buffers_.bind(program);
    program.set("image", SkinBuffers::kFirstFreeUnit);
    program.set("worldToClip", view.projection().worldToClip);
    program.set("worldToView", view.worldToView);
    program.set("shading", int(display.shading >= Shading::Coverage ? Shading::Weights : display.shading));
    program.set("contours", display.contours && display.shading == Shading::Weights);
    program.set("storedWeights", display.storedWeights);
    program.set("influenceLimit", float(state.rules.influenceLimit));
    program.set("hasSelection", state.selection.count() > 0);
    program.set("ramp", stopsOf(display.ramp));
    program.set("zeroColour", kZeroColour);
    program.set("oneColour", kOneColour);
    program.set("faultColour", kFaultColour);
    gl_.glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, triangles_.id());
    // It makes room for the edges, but lets back faces peep through along the outline.
    if (display.wireframe) gl_.glEnable(GL_POLYGON_OFFSET_FILL);
    gl_.glPolygonOffset(1.5f, 2);

    const std::vector<Patch>& patches = rig_.surface.patches;
    InstanceId instance = kNone;
    for (const Run& run : runs) {
        if (std::exchange(instance, run.instance) != run.instance) buffers_.chooseInstance(program, instance);
        for (uint32_t first = run.patches.begin, last = first; first < run.patches.end; first = last) {
            while (last < run.patches.end && (!byMaterial || patches[last].material == patches[first].material)) ++last;
            if (byMaterial) useMaterial(program, patches[first].material);
            const uint32_t begin = patches[first].triangles.begin;
            gl_.glDrawElements(GL_TRIANGLES, GLsizei(3 * (patches[last - 1].triangles.end - begin)), GL_UNSIGNED_INT,
                               bufferOffset(begin * sizeof(Triangle)));
        }
    }
    gl_.glDisable(GL_POLYGON_OFFSET_FILL);
}

void SurfaceRenderer::drawElements(GLenum mode, PatchElements& elements, std::span<const Run> runs) {
    if (elements.starts.empty()) {
        std::vector<std::vector<uint32_t>> byPatch(rig_.surface.patches.size());
        parallelFor(byPatch.size(), 16, [&](size_t patch) {
            byPatch[patch] = elementsOf(rig_.surface, rig_.surface.patches[patch], mode == GL_LINES);
        });
        Grouped<uint32_t> indices;
        for (const std::vector<uint32_t>& ofPatch : byPatch) {
            indices.items.append_range(ofPatch);
            indices.closeGroup();
        }
        elements.buffer.assign(indices.items);
        elements.starts = std::move(indices.starts);
    }
    gl_.glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, elements.buffer.id());
    for (const Run& run : runs) {
        buffers_.chooseInstance(markProgram_.value(), run.instance);
        const uint32_t begin = elements.starts[run.patches.begin];
        gl_.glDrawElements(mode, GLsizei(elements.starts[run.patches.end] - begin), GL_UNSIGNED_INT,
                           bufferOffset(begin * sizeof(uint32_t)));
    }
}

void SurfaceRenderer::drawMarks(std::span<const Run> runs, const State& state, const DisplayOptions& display,
                                const View& view) {
    const float pixel = view.metresPerPixel(rig_.bindBounds.centre());
    const float edgePixels = edgeMetres_ / pixel;
    // Dots that would run together say nothing, and the dimming shows the selection without them.
    constexpr float kClosestDots = 3;
    const size_t selected = state.selection.count();
    const bool dots =
        edgePixels >= kClosestDots ? display.vertices || selected > 0 : selected > 0 && selected <= kFewSelected;
    if (!dots && !display.wireframe) return;

    if (!markProgram_) markProgram_.emplace(gl_, QStringList{"skin.glsl", "marks.vert"}, QStringList{"plain.frag"});
    Program& program = *markProgram_;
    program.use();
    buffers_.bind(program);
    program.set("worldToClip", view.projection().worldToClip);
    program.set("eye", view.isPerspective() ? glm::vec4(view.eye(), 1) : glm::vec4(-view.forward(), 0));
    program.set("selectionColour", kSelectionColour);
    const float liftOfAPixel = 2 / (view.viewToClip[1][1] * view.sizePixels.y);
    gl_.glEnable(GL_BLEND);
    gl_.glDepthMask(GL_FALSE);
    if (display.wireframe) {
        program.set("lift", 0.0f);
        program.set("pointSize", 0.0f);
        program.set("plainColour", glm::vec4(0.03f, 0.03f, 0.05f, glm::clamp(edgePixels / 20, 0.15f, 0.5f)));
        drawElements(GL_LINES, edges_, runs);
    }
    if (dots) {
        gl_.glEnable(GL_CLIP_DISTANCE0);
        gl_.glEnable(GL_PROGRAM_POINT_SIZE);
        program.set("lift", 2 * liftOfAPixel);
        program.set("pointSize",
                    glm::clamp(edgePixels * 0.4f, selected <= kFewSelected ? 4.0f : 2.5f, 6.0f) * view.pixelRatio);
        program.set("plainColour",
                    glm::vec4(0.03f, 0.03f, 0.05f, display.vertices && edgePixels >= kClosestDots ? 0.7f : 0));
        drawElements(GL_POINTS, points_, runs);
        if (selected > 0 && selected <= kFewSelected) {
            // A few that are buried or behind would otherwise be lost, and still shield all the rest.
            program.set("plainColour", glm::vec4(0));
            program.set("selectionColour", kSelectionColour * 0.6f);
            gl_.glDepthFunc(GL_GREATER);
            drawElements(GL_POINTS, points_, runs);
            gl_.glDepthFunc(GL_LEQUAL);
        }
    }
    gl_.glDepthMask(GL_TRUE);
    gl_.glDisable(GL_BLEND);
}

std::vector<glm::vec3> SurfaceRenderer::readBackPositions(InstanceId instance) {
    std::vector<glm::vec3> positions(rig_.surface.corners.size());
    Buffer captured(gl_);
    captured.assign(positions);
    faceProgram_.use();
    faceProgram_.set("image", SkinBuffers::kFirstFreeUnit);
    buffers_.bind(faceProgram_);
    buffers_.chooseInstance(faceProgram_, instance);
    gl_.glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, captured.id());
    gl_.glEnable(GL_RASTERIZER_DISCARD);
    gl_.glBeginTransformFeedback(GL_POINTS);
    gl_.glDrawArrays(GL_POINTS, 0, GLsizei(positions.size()));
    gl_.glEndTransformFeedback();
    gl_.glDisable(GL_RASTERIZER_DISCARD);
    gl_.glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, GLsizeiptr(positions.size() * sizeof(glm::vec3)),
                           positions.data());
    return positions;
}

}  // namespace sinew
