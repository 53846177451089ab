#pragma once

#include "render/view.h"

namespace sinew {

/// A turntable camera: Y stays up.
struct Camera {
    glm::vec3 target{0};
    float yawDegrees = 0;  ///< 0 looks at the front.
    float pitchDegrees = 0;
    /// How much of the world the view spans at the target, top to bottom, in metres.
    float height = 2;
    bool perspective = true;

    /// `scene` sets the depth range.
    View view(glm::vec2 sizePixels, float pixelRatio, const Box& scene) const;

    void orbit(glm::vec2 pixels);
    void pan(glm::vec2 pixels, const View& from);
    /// `fixed` stays where it is on the screen.
    void zoom(float factor, glm::vec3 fixed, float sceneSize);
    void frame(const Box& box, glm::vec2 sizePixels);

    /// Right, up, and toward the eye.
    glm::mat3 axes() const;
};

}  // namespace sinew
