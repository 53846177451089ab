#pragma once

#include <QOpenGLTexture>

#include "render/skin_buffers.h"
#include "render/view.h"

namespace sinew {

/// Draws patches of the skinned surface, with their edges and vertices.
class SurfaceRenderer {
public:
    /// Consecutive patches of one instance.
    struct Run {
        InstanceId instance;
        Range patches;
    };

    /// `rig` must outlive it.
    SurfaceRenderer(Gl& gl, const Rig& rig);

    SkinBuffers& buffers() { return buffers_; }
    /// The buffers must be up to date.
    void draw(std::span<const Run> runs, const State& state, const DisplayOptions& display, const View& view);
    /// Where the vertex shader puts each corner of the surface, as part of `instance`.
    std::vector<glm::vec3> readBackPositions(InstanceId instance);

    /// How far an edge or a vertex's dot may reach beyond its patch, in logical pixels.
    static constexpr float kMarkReach = 4;
    /// Up to this many selected vertices get dots, however dense the mesh.
    static constexpr size_t kFewSelected = 500;

private:
    /// Indices of corners, patch by patch, built when first needed.
    struct PatchElements {
        explicit PatchElements(Gl& gl) : buffer(gl) {}
        Buffer buffer;
        std::vector<uint32_t> starts;
    };

    void drawFaces(std::span<const Run> runs, const State& state, const DisplayOptions& display, const View& view);
    void drawMarks(std::span<const Run> runs, const State& state, const DisplayOptions& display, const View& view);
    void drawElements(GLenum mode, PatchElements& elements, std::span<const Run> runs);
    void useMaterial(Program& program, uint32_t material);

    Gl& gl_;
    const Rig& rig_;
    SkinBuffers buffers_;
    Program faceProgram_;
    std::optional<Program> cutOutProgram_;
    std::optional<Program> markProgram_;
    Buffer triangles_;
    PatchElements edges_;
    PatchElements points_;
    std::map<std::pair<std::string_view, std::string_view>, std::unique_ptr<QOpenGLTexture>> textures_;
    std::map<uint32_t, QOpenGLTexture*> textureOfMaterial_;
    float edgeMetres_ = 0;
};

}  // namespace sinew
