#include "ui/viewport/camera.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace sinew {
namespace {

/// The distance from which one unit fills the view's height: a lens of about 30 degrees.
constexpr float kDistancePerHeight = 1.85f;

}  // namespace

glm::mat3 Camera::axes() const {
    return glm::mat3_cast(glm::quat(glm::radians(glm::vec3(-pitchDegrees, yawDegrees, 0))));
}

View Camera::view(glm::vec2 sizePixels, float pixelRatio, const Box& scene) const {
    const glm::mat3 frame = axes();
    const float distance = height * kDistancePerHeight;
    const float aspect = sizePixels.x / sizePixels.y;
    // Wide enough for any pose, so that playing a clip does not change the projection.
    const float reach = glm::distance(target, scene.centre()) + 20 * scene.diagonal() + height;
    const glm::mat4 viewToClip = perspective ? glm::perspective(2 * std::atan(0.5f / kDistancePerHeight), aspect,
                                                                distance * 0.04f, distance + reach)
                                             : glm::ortho(-height * aspect / 2, height * aspect / 2, -height / 2,
                                                          height / 2, distance - reach / 4, distance + reach);
    return {glm::translate(glm::mat4(glm::transpose(frame)), -(target + frame[2] * distance)), viewToClip, sizePixels,
            pixelRatio};
}

void Camera::orbit(glm::vec2 pixels) {
    constexpr float kDegreesPerPixel = 0.4f;
    yawDegrees = std::remainder(yawDegrees - pixels.x * kDegreesPerPixel, 360.0f);
    pitchDegrees = glm::clamp(pitchDegrees + pixels.y * kDegreesPerPixel, -90.0f, 90.0f);
}

void Camera::pan(glm::vec2 pixels, const View& from) {
    target += axes() * glm::vec3(-pixels.x, pixels.y, 0) * (height / from.sizePixels.y);
}

void Camera::zoom(float factor, glm::vec3 fixed, float sceneSize) {
    const float wanted = glm::clamp(height * factor, sceneSize * 1e-3f, sceneSize * 1e3f);
    target = glm::mix(fixed, target, wanted / height);
    height = wanted;
}

void Camera::frame(const Box& box, glm::vec2 sizePixels) {
    if (box.empty()) return;
    target = box.centre();
    const glm::mat3 frame = axes();
    height = 1e-6f;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 seen = (box.corner(corner) - target) * frame;
        const float spanned = 2.14f * std::max(std::abs(seen.y), std::abs(seen.x) * sizePixels.y / sizePixels.x);
        height = std::max(height, spanned + (perspective ? std::max(seen.z, 0.0f) / kDistancePerHeight : 0));
    }
}

}  // namespace sinew
