#include "render/grid.h"

#include <vector>

#include "render/display_options.h"

namespace sinew {

Grid::Grid(Gl& gl, const Box& model)
    : gl_(gl), program_(gl, {"grid.vert"}, {"plain.frag"}), buffer_(gl), vertexArray_(gl) {
    struct Vertex {
        glm::vec3 position;
        glm::vec4 colour;
    };
    constexpr int kLinesEachWay = 10;
    const float spacing = std::pow(10.0f, std::round(std::log10(std::max(model.diagonal(), 1e-6f) / 10)));
    std::vector<Vertex> vertices;
    for (const int axis : {0, 2}) {
        for (int line = -kLinesEachWay; line <= kLinesEachWay; ++line) {
            glm::vec3 colour = kBackgroundColour + (line % 5 == 0 ? 0.1f : 0.05f);
            if (line == 0) colour = axis == 0 ? glm::vec3(0.48f, 0.25f, 0.28f) : glm::vec3(0.24f, 0.34f, 0.52f);
            for (const int end : {-kLinesEachWay, kLinesEachWay}) {
                glm::vec3 position(0);
                position[axis] = float(end) * spacing;
                position[2 - axis] = float(line) * spacing;
                vertices.push_back({position, glm::vec4(colour, 1)});
            }
        }
    }
    count_ = GLsizei(vertices.size());
    buffer_.assign(vertices);
    vertexArray_.attribute(0, buffer_, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position));
    vertexArray_.attribute(1, buffer_, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, colour));
}

void Grid::draw(const glm::mat4& worldToClip) {
    program_.use();
    program_.set("worldToClip", worldToClip);
    vertexArray_.bind();
    // It leaves no depth, or the brush ring would show on it.
    gl_.glDepthMask(GL_FALSE);
    gl_.glDrawArrays(GL_LINES, 0, count_);
    gl_.glDepthMask(GL_TRUE);
}

}  // namespace sinew
