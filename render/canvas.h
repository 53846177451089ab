#pragma once

#include "render/gl.h"

namespace sinew {

/// An off-screen picture with depth, which keeps its content from frame to frame.
class Canvas {
public:
    /// `samples` is 0 for no multisampling. Throws Error if it is too large.
    Canvas(Gl& gl, glm::ivec2 size, int samples);
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    bool is(glm::ivec2 size, int samples) const { return size == size_ && samples == samples_; }
    /// If not, the driver cannot draw into it.
    bool isComplete() const;
    void beginDrawing();
    /// Makes what was drawn available to copyTo() and bindDepth().
    void endDrawing();
    /// Leaves `framebuffer` bound.
    void copyTo(GLuint framebuffer);
    void bindDepth(int unit);

private:
    void blit(GLuint from, GLuint to, GLbitfield parts);

    Gl& gl_;
    glm::ivec2 size_;
    int samples_;
    // Colour and depth; the plain framebuffer and the multisampled one.
    std::array<GLuint, 2> textures_{};
    std::array<GLuint, 2> sampled_{};
    std::array<GLuint, 2> framebuffers_{};
};

}  // namespace sinew
