#include "render/overlay.h"

#include <numbers>

namespace sinew {

void Overlay::line(glm::vec2 from, glm::vec2 to, float width, glm::vec4 colour) {
    const float halfLength = glm::distance(from, to) / 2;
    const glm::vec2 along = halfLength > 0 ? glm::normalize(to - from) : glm::vec2(1, 0);
    const glm::vec2 across(-along.y, along.x);
    // One pixel more all round, for the soft edge.
    const glm::vec2 extent = glm::vec2(halfLength, 0) + width / 2 + 1.0f;
    for (const glm::vec2 sign : {glm::vec2(-1, -1), {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}}) {
        const glm::vec2 place = sign * extent;
        vertices_.push_back(
            {(from + to) * 0.5f + along * place.x + across * place.y, {place, halfLength, width / 2}, colour});
    }
}

void Overlay::path(std::span<const glm::vec2> points, bool closed, float width, glm::vec4 colour) {
    for (size_t i = 1; i < points.size(); ++i) line(points[i - 1], points[i], width, colour);
    if (closed && points.size() > 2) line(points.back(), points.front(), width, colour);
}

void Overlay::outlinedPath(std::span<const glm::vec2> points, bool closed, glm::vec4 colour) {
    path(points, closed, 3, {0, 0, 0, 0.4f * colour.a});
    path(points, closed, 1.2f, colour);
}

void Overlay::triangle(glm::vec2 a, glm::vec2 b, glm::vec2 c, glm::vec4 colour) {
    for (const glm::vec2 corner : {a, b, c}) vertices_.push_back({corner, {0, 0, 0, 1}, colour});
}

std::vector<glm::vec2> Overlay::circle(glm::vec2 centre, float radius) {
    std::vector<glm::vec2> points(64);
    for (size_t i = 0; i < points.size(); ++i) {
        const float angle = 2 * std::numbers::pi_v<float> * float(i) / float(points.size());
        points[i] = centre + radius * glm::vec2(std::cos(angle), std::sin(angle));
    }
    return points;
}

}  // namespace sinew
