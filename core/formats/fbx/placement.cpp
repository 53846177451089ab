#include "core/formats/fbx/placement.h"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtc/quaternion.hpp>
#include <glm/gtx/euler_angles.hpp>

namespace sinew::fbx {
namespace {

glm::dquat eulerRotation(glm::dvec3 degrees, int order = 0) {
    // The axes in the order that they are applied: XYZ, XZY, YZX, YXZ, ZXY, ZYX.
    constexpr std::array<std::array<int, 3>, 6> kOrders{
        {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    glm::dquat rotation(1, 0, 0, 0);
    for (const int axis : kOrders[order]) {
        rotation = glm::angleAxis(glm::radians(degrees[axis]), glm::dmat3(1)[axis]) * rotation;
    }
    return rotation;
}

/// An enum property, or `otherwise` if it is not one of 0..count-1.
int choice(const Properties& properties, std::string_view name, int count, int otherwise) {
    const double value = properties.number(name, otherwise);
    return value >= 0 && value < count ? int(value) : otherwise;
}

}  // namespace

Placement::Placement(const Properties& properties)
    : rotationOffset_(properties.vector("RotationOffset", glm::dvec3(0))),
      rotationPivot_(properties.vector("RotationPivot", glm::dvec3(0))),
      scalingOffset_(properties.vector("ScalingOffset", glm::dvec3(0))),
      scalingPivot_(properties.vector("ScalingPivot", glm::dvec3(0))) {
    for (size_t channel = 0; channel < 3; ++channel) {
        saved[channel] = properties.vector(kChannels[channel], glm::dvec3(channel == 2 ? 1 : 0));
    }
    if (properties.number("RotationActive", 1) == 0 || properties.number("RotationSpaceForLimitOnly", 0) != 0) return;
    rotationOrder_ = choice(properties, "RotationOrder", 6, 0);
    preRotation_ = eulerRotation(properties.vector("PreRotation", glm::dvec3(0)));
    postRotation_ = eulerRotation(properties.vector("PostRotation", glm::dvec3(0)));
}

// The format's T Roff Rp Rpre R Rpost⁻¹ Rp⁻¹ Soff Sp S Sp⁻¹, with all its translations gathered into one.
Transform Placement::transform(const Channels& channels) const {
    const auto& [translation, degrees, scale] = channels;
    const glm::dquat rotation = preRotation_ * eulerRotation(degrees, rotationOrder_) * glm::conjugate(postRotation_);
    const glm::dvec3 beforeRotation = scalingOffset_ + scalingPivot_ - scale * scalingPivot_ - rotationPivot_;
    return {translation + rotationOffset_ + rotationPivot_ + rotation * beforeRotation, glm::quat(rotation), scale};
}

Placement::Channels Placement::channelsOf(const Transform& transform) {
    // GLM's eulerAngles() loses the rotation near a quarter turn about y, where hips and thighs often are.
    glm::dvec3 radians;
    glm::extractEulerAngleZYX(glm::mat4_cast(glm::normalize(glm::dquat(transform.rotation))), radians.z, radians.y,
                              radians.x);
    return {transform.translation, glm::degrees(radians), transform.scale};
}

ScaleInheritance inheritanceOf(const Properties& model) {
    constexpr std::array kTypes{ScaleInheritance::AlongOwnAxes, ScaleInheritance::Full, ScaleInheritance::SkipParent};
    return kTypes[choice(model, "InheritType", 3, 1)];
}

glm::mat4 geometricTransform(const Properties& model) {
    return Transform{model.vector("GeometricTranslation", glm::dvec3(0)),
                     glm::quat(eulerRotation(model.vector("GeometricRotation", glm::dvec3(0)))),
                     model.vector("GeometricScaling", glm::dvec3(1))}
        .matrix();
}

glm::mat4 fileToWorld(const Properties& settings) {
    glm::mat3 axes(0);
    int row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        axes[choice(settings, name, 3, row)][row] = settings.number(name + "Sign", 1) < 0 ? -1 : 1;
        ++row;
    }
    if (glm::determinant(axes) == 0) axes = glm::mat3(1);
    const double centimetres = settings.number("UnitScaleFactor", 1);
    return {axes * float(centimetres > 1e-6 && centimetres < 1e9 ? centimetres / 100 : 0.01)};
}

}  // namespace sinew::fbx
