#pragma once

#include <glm/ext/quaternion_float.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

namespace sinew {

/// Scales, then rotates, then translates.
struct Transform {
    glm::vec3 translation{0};
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 scale{1};

    bool operator==(const Transform&) const = default;
    glm::mat4 matrix() const;
    /// Shear is lost. A reflection becomes a negative scale in x.
    static Transform of(const glm::mat4& matrix);
};

/// Turns about x, then y, then z.
glm::quat rotationFromDegrees(glm::vec3 degrees);
glm::vec3 degreesOf(glm::quat rotation);
/// About the vector, by its length in radians.
glm::quat rotationFromVector(glm::vec3 vector);

/// The one scale that changes volumes as the matrix does.
float evenScaleOf(const glm::mat3& matrix);
bool isFinite(const glm::mat4& matrix);
/// The identity for a matrix that has no inverse, such as that of a bone scaled to nothing.
glm::mat4 inverseOrIdentity(const glm::mat4& matrix);

}  // namespace sinew
