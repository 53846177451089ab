#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/geometry.h"

namespace sinew {

/// Flat shapes to draw over the picture, in order, in logical pixels.
class Overlay {
public:
    struct Vertex {
        glm::vec2 pixel;
        glm::vec4 shape;  ///< See overlay.frag.
        glm::vec4 colour;
    };
    /// A brush's ball, drawn where it cuts the surface.
    struct Ring {
        glm::vec3 centre;
        float radius;
        glm::vec3 colour;
    };

    void line(glm::vec2 from, glm::vec2 to, float width, glm::vec4 colour);
    void path(std::span<const glm::vec2> points, bool closed, float width, glm::vec4 colour);
    /// A light line with a dark edge, which shows on any colour.
    void outlinedPath(std::span<const glm::vec2> points, bool closed, glm::vec4 colour);
    void dot(glm::vec2 centre, float radius, glm::vec4 colour) { line(centre, centre, 2 * radius, colour); }
    void triangle(glm::vec2 a, glm::vec2 b, glm::vec2 c, glm::vec4 colour);
    static std::vector<glm::vec2> circle(glm::vec2 centre, float radius);

    const std::vector<Vertex>& vertices() const { return vertices_; }

    std::vector<Ring> rings;

private:
    std::vector<Vertex> vertices_;
};

}  // namespace sinew
