#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <limits>
#include <optional>
#include <span>

namespace sinew {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kMillimetre = 0.001f;

struct Ray {
    glm::vec3 origin{0};
    glm::vec3 direction{0, 0, -1};  ///< Of length 1.

    glm::vec3 at(float distance) const { return origin + direction * distance; }
};

struct Box {
    glm::vec3 low{kInfinity};
    glm::vec3 high{-kInfinity};

    bool empty() const { return !(low.x <= high.x); }
    glm::vec3 centre() const { return (low + high) * 0.5f; }
    float diagonal() const { return empty() ? 0 : glm::distance(low, high); }
    glm::vec3 corner(int index) const {
        return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y,
                (index & 4) != 0 ? high.z : low.z};
    }
    void add(glm::vec3 point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    void add(const Box& box) {
        low = glm::min(low, box.low);
        high = glm::max(high, box.high);
    }
    float distanceTo(glm::vec3 point) const { return glm::distance(point, glm::clamp(point, low, high)); }
    /// How far along the ray the box starts; infinite if the ray misses.
    float entry(const Ray& ray) const;
    /// From 1 for the same box to 0 for one that lies apart: the diagonal of what they share, over that of both.
    float likenessTo(const Box& other) const {
        const Box both{glm::min(low, other.low), glm::max(high, other.high)};
        const float slack = 0.01f * both.diagonal();  // For flat ones.
        const glm::vec3 shared = glm::min(high, other.high) - glm::max(low, other.low);
        if (!glm::all(glm::greaterThan(shared, glm::vec3(-slack)))) return 0;
        return glm::length(shared) / both.diagonal();
    }
};

struct Plane {
    glm::vec3 normal{1, 0, 0};  ///< Of length 1.
    float offset = 0;           ///< From the origin, along the normal.

    /// Positive on the side that the normal points to.
    float heightOf(glm::vec3 point) const { return glm::dot(point, normal) - offset; }
    glm::vec3 reflect(glm::vec3 point) const { return point - 2 * heightOf(point) * normal; }
    glm::vec3 reflectDirection(glm::vec3 direction) const { return glm::reflect(direction, normal); }
    Plane reversed() const { return {-normal, -offset}; }
};

inline Box boundsOf(std::span<const glm::vec3> points) {
    Box box;
    for (const glm::vec3& point : points) box.add(point);
    return box;
}

/// A rectangle of the screen, in pixels from the top left.
struct Rect {
    glm::vec2 low{kInfinity};
    glm::vec2 high{-kInfinity};

    bool empty() const { return !(low.x <= high.x && low.y <= high.y); }
    void add(glm::vec2 point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    void add(const Rect& rect) {
        low = glm::min(low, rect.low);
        high = glm::max(high, rect.high);
    }
    Rect clippedTo(const Rect& other) const { return {glm::max(low, other.low), glm::min(high, other.high)}; }
    bool overlaps(const Rect& other) const { return !clippedTo(other).empty(); }
    bool contains(glm::vec2 point) const { return overlaps({point, point}); }
};

/// A camera, reduced to what picking needs.
struct Projection {
    glm::mat4 worldToClip{1};
    glm::vec2 sizePixels{1};

    /// Pixel x and y, and depth from -1 to 1. Nothing for a point behind the near plane.
    std::optional<glm::vec3> toScreen(glm::vec3 world) const {
        const glm::vec4 clip = worldToClip * glm::vec4(world, 1);
        if (clip.w <= 0 || clip.z < -clip.w) return std::nullopt;
        const glm::vec3 device = glm::vec3(clip) / clip.w;
        return glm::vec3((1 + device.x) * 0.5f * sizePixels.x, (1 - device.y) * 0.5f * sizePixels.y, device.z);
    }
    /// Covers the whole screen if the box crosses the near plane.
    Rect toScreen(const Box& box) const;
    Ray rayThrough(glm::vec2 pixel) const;
    Rect screen() const { return {glm::vec2(0), sizePixels}; }
};

struct TriangleHit {
    float distance;
    glm::vec3 barycentric;
};

/// Either side of the triangle counts.
std::optional<TriangleHit> intersect(const Ray& ray, glm::vec3 a, glm::vec3 b, glm::vec3 c);
TriangleHit closestOnTriangle(glm::vec3 point, glm::vec3 a, glm::vec3 b, glm::vec3 c);

/// Where on the segment, from 0 at `a` to 1 at `b`, it is closest to `point`.
template <typename Vector>
float closestOnSegment(Vector point, Vector a, Vector b) {
    const float lengthSquared = glm::dot(b - a, b - a);
    return lengthSquared > 0 ? glm::clamp(glm::dot(point - a, b - a) / lengthSquared, 0.0f, 1.0f) : 0.0f;
}

template <typename Vector>
float distanceToSegment(Vector point, Vector a, Vector b) {
    return glm::distance(point, glm::mix(a, b, closestOnSegment(point, a, b)));
}

inline glm::vec3 transformPoint(const glm::mat4& matrix, glm::vec3 point) { return matrix * glm::vec4(point, 1); }

/// `vector` at length 1, or `fallback` if it has no length.
inline glm::vec3 unitOr(glm::vec3 vector, glm::vec3 fallback) {
    const float length = glm::length(vector);
    return length > 1e-18f ? vector / length : fallback;
}

/// Any direction at right angles to `unit`.
inline glm::vec3 perpendicularTo(glm::vec3 unit) {
    return glm::normalize(glm::cross(unit, glm::abs(unit.x) < 0.7f ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0)));
}

}  // namespace sinew
