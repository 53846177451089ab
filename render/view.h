#pragma once

#include "core/base/geometry.h"

namespace sinew {

/// A camera, as the renderer needs it.
struct View {
    glm::mat4 worldToView{1};
    glm::mat4 viewToClip{1};
    glm::vec2 sizePixels{1};  ///< Logical pixels.
    float pixelRatio = 1;     ///< Device pixels to one of those.

    bool operator==(const View&) const = default;

    Projection projection() const { return {viewToClip * worldToView, sizePixels}; }
    glm::ivec2 deviceSize() const { return glm::max(glm::ivec2(glm::round(sizePixels * pixelRatio)), 1); }
    bool isPerspective() const { return viewToClip[3][3] == 0; }
    glm::vec3 axis(int row) const { return {worldToView[0][row], worldToView[1][row], worldToView[2][row]}; }
    glm::vec3 forward() const { return -axis(2); }
    glm::vec3 eye() const { return -(glm::vec3(worldToView[3]) * glm::mat3(worldToView)); }
    /// The length that one logical pixel covers at a place in the world.
    float metresPerPixel(glm::vec3 at) const {
        const float depth = isPerspective() ? glm::max(-transformPoint(worldToView, at).z, 1e-9f) : 1;
        return 2 * depth / (viewToClip[1][1] * sizePixels.y);
    }
    /// The point under a pixel that is as deep as `like`.
    glm::vec3 unproject(glm::vec2 pixel, glm::vec3 like) const {
        const Ray ray = projection().rayThrough(pixel);
        return ray.at(glm::dot(like - ray.origin, forward()) / glm::dot(ray.direction, forward()));
    }
};

}  // namespace sinew
