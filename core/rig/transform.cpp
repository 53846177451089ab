#include "core/rig/transform.h"

#include <glm/gtc/quaternion.hpp>

#include "core/base/geometry.h"

namespace sinew {

glm::mat4 Transform::matrix() const {
    const glm::mat3 axes = glm::mat3_cast(rotation);
    return {glm::vec4(axes[0] * scale.x, 0), glm::vec4(axes[1] * scale.y, 0), glm::vec4(axes[2] * scale.z, 0),
            glm::vec4(translation, 1)};
}

Transform Transform::of(const glm::mat4& matrix) {
    glm::mat3 axes(matrix);
    glm::vec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (glm::determinant(axes) < 0) {
        scale.x = -scale.x;
        axes[0] = -axes[0];
    }
    axes[0] = unitOr(axes[0], unitOr(glm::cross(axes[1], axes[2]), {1, 0, 0}));
    axes[1] = unitOr(axes[1] - axes[0] * glm::dot(axes[0], axes[1]),
                     unitOr(glm::cross(axes[2], axes[0]), perpendicularTo(axes[0])));
    axes[2] = glm::cross(axes[0], axes[1]);
    return {matrix[3], glm::normalize(glm::quat_cast(axes)), scale};
}

glm::quat rotationFromDegrees(glm::vec3 degrees) { return {glm::radians(degrees)}; }

glm::vec3 degreesOf(glm::quat rotation) {
    const glm::vec3 first = glm::degrees(glm::dvec3(glm::eulerAngles(glm::normalize(glm::dquat(rotation)))));
    // Two triples give each rotation. A bend of 120 about y should not read as 180, 60, 180.
    const auto halfTurned = [](float angle) { return angle > 0 ? angle - 180 : angle + 180; };
    const glm::vec3 second(halfTurned(first.x), halfTurned(-first.y), halfTurned(first.z));
    return (glm::length(second) < glm::length(first) ? second : first) + 0.0f;  // Adding zero clears -0.
}

glm::quat rotationFromVector(glm::vec3 vector) {
    return glm::angleAxis(glm::length(vector), unitOr(vector, {1, 0, 0}));
}

float evenScaleOf(const glm::mat3& matrix) { return std::cbrt(std::abs(glm::determinant(matrix))); }

bool isFinite(const glm::mat4& matrix) {
    const glm::vec4 sum = matrix * glm::vec4(1);
    return std::isfinite(sum.x + sum.y + sum.z + sum.w);
}

glm::mat4 inverseOrIdentity(const glm::mat4& matrix) {
    const glm::mat4 inverse(glm::inverse(glm::dmat4(matrix)));
    return isFinite(inverse) ? inverse : glm::mat4(1);
}

}  // namespace sinew
