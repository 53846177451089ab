#pragma once

#include "core/base/geometry.h"
#include "render/gl.h"

namespace sinew {

/// The floor, with lines at a round spacing that suits the model's size.
class Grid {
public:
    Grid(Gl& gl, const Box& model);
    void draw(const glm::mat4& worldToClip);

private:
    Gl& gl_;
    Program program_;
    Buffer buffer_;
    VertexArray vertexArray_;
    GLsizei count_ = 0;
};

}  // namespace sinew
