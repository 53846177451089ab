#include "render/display_options.h"

#include <glm/common.hpp>

namespace sinew {

const RampStops& stopsOf(Ramp ramp) {
    static constexpr RampStops kClassic{
        {{0.13f, 0.2f, 0.95f}, {0.05f, 0.8f, 0.92f}, {0.15f, 0.85f, 0.2f}, {1.0f, 0.88f, 0.1f}, {0.96f, 0.13f, 0.08f}}};
    // Lightness rises all the way, so the order holds without telling red from green.
    static constexpr RampStops kSafe{{{0.16f, 0.05f, 0.45f},
                                      {0.17f, 0.33f, 0.78f},
                                      {0.15f, 0.63f, 0.72f},
                                      {0.62f, 0.8f, 0.35f},
                                      {1.0f, 0.87f, 0.05f}}};
    return ramp == Ramp::Classic ? kClassic : kSafe;
}

glm::vec3 rampColour(Ramp ramp, float value) {
    const RampStops& stops = stopsOf(ramp);
    const float place = glm::clamp(value, 0.0f, 1.0f) * 4;
    const int stop = glm::min(int(place), 3);
    return glm::mix(stops[stop], stops[stop + 1], place - float(stop));
}

float boneHue(BoneId bone) { return glm::fract(float(bone) * 0.381966f); }

glm::vec3 boneColour(BoneId bone) {
    const glm::vec3 pure =
        glm::clamp(glm::abs(glm::fract(boneHue(bone) + glm::vec3(0, 2, 1) / 3.0f) * 6.0f - 3.0f) - 1.0f, 0.0f, 1.0f);
    return glm::mix(glm::vec3(1), pure, 0.7f) * (bone % 2 == 0 ? 0.95f : 0.78f);
}

}  // namespace sinew
