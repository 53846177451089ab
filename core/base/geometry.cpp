#include "core/base/geometry.h"

#include <algorithm>
#include <array>
#include <glm/matrix.hpp>

namespace sinew {

float Box::entry(const Ray& ray) const {
    if (empty()) return kInfinity;
    float enter = 0;
    float leave = kInfinity;
    for (int axis = 0; axis < 3; ++axis) {
        const float toLow = (low[axis] - ray.origin[axis]) / ray.direction[axis];
        const float toHigh = (high[axis] - ray.origin[axis]) / ray.direction[axis];
        // A ray in the plane of a face gives NaN, and counts as inside.
        if (std::isnan(toLow) || std::isnan(toHigh)) continue;
        enter = std::max(enter, std::min(toLow, toHigh));
        leave = std::min(leave, std::max(toLow, toHigh));
    }
    return enter <= leave * 1.00001f ? enter : kInfinity;
}

Rect Projection::toScreen(const Box& box) const {
    Rect rect;
    if (box.empty()) return rect;
    int behind = 0;
    for (int corner = 0; corner < 8; ++corner) {
        if (const auto pixel = toScreen(box.corner(corner))) {
            rect.add(glm::vec2(*pixel));
        } else {
            ++behind;
        }
    }
    return behind == 0 || behind == 8 ? rect : screen();
}

Ray Projection::rayThrough(glm::vec2 pixel) const {
    const glm::dmat4 toWorld = glm::inverse(glm::dmat4(worldToClip));
    const auto atDepth = [&](double depth) {
        const glm::dvec4 point =
            toWorld * glm::dvec4(2.0 * pixel.x / sizePixels.x - 1, 1 - 2.0 * pixel.y / sizePixels.y, depth, 1);
        return glm::dvec3(point) / point.w;
    };
    return {atDepth(-1), glm::normalize(atDepth(0.9) - atDepth(-1))};
}

// Möller and Trumbore, 1997. The margin keeps a ray from slipping between two triangles.
std::optional<TriangleHit> intersect(const Ray& ray, glm::vec3 a, glm::vec3 b, glm::vec3 c) {
    constexpr float kMargin = 1e-3f;
    const glm::vec3 across = glm::cross(ray.direction, c - a);
    const float determinant = glm::dot(b - a, across);
    if (determinant == 0) return std::nullopt;
    const glm::vec3 offset = ray.origin - a;
    const float u = glm::dot(offset, across) / determinant;
    if (!(u >= -kMargin && u <= 1 + kMargin)) return std::nullopt;
    const glm::vec3 up = glm::cross(offset, b - a);
    const float v = glm::dot(ray.direction, up) / determinant;
    const float distance = glm::dot(c - a, up) / determinant;
    if (!(v >= -kMargin && u + v <= 1 + kMargin && distance >= 0)) return std::nullopt;
    return TriangleHit{distance, {1 - u - v, u, v}};
}

TriangleHit closestOnTriangle(glm::vec3 point, glm::vec3 a, glm::vec3 b, glm::vec3 c) {
    const glm::vec3 normal = glm::cross(b - a, c - a);
    const float areaSquared = glm::dot(normal, normal);
    if (areaSquared > 1e-30f) {
        const float u = glm::dot(glm::cross(point - a, c - a), normal) / areaSquared;
        const float v = glm::dot(glm::cross(b - a, point - a), normal) / areaSquared;
        if (u >= 0 && v >= 0 && u + v <= 1) {
            return {glm::distance(point, a + (b - a) * u + (c - a) * v), {1 - u - v, u, v}};
        }
    }
    const std::array corners{a, b, c};
    TriangleHit best{kInfinity, {1, 0, 0}};
    for (int from = 0; from < 3; ++from) {
        const int to = (from + 1) % 3;
        const float along = closestOnSegment(point, corners[from], corners[to]);
        const float distance = glm::distance(point, glm::mix(corners[from], corners[to], along));
        if (distance >= best.distance) continue;
        best = {distance, glm::vec3(0)};
        best.barycentric[from] = 1 - along;
        best.barycentric[to] = along;
    }
    return best;
}

}  // namespace sinew
