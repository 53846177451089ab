#include "ui/tools/adjust_tool.h"

namespace sinew {
namespace {

/// The radius of the dial that shows a value from 0 to 1.
constexpr float kDialPixels = 150;

}  // namespace

float& AdjustTool::valueIn(ToolSettings& settings) const {
    if (value_ == Value::Radius) return settings.radiusPixels;
    return value_ == Value::Strength ? settings.strength() : settings.brush.weight;
}

void AdjustTool::set(float value) {
    now_ = value;
    editor_.changeSettings([&](ToolSettings& settings) { valueIn(settings) = value; });
}

void AdjustTool::press(const Pointer& pointer) {
    ToolSettings settings = editor_.settings();
    anchor_ = pointer.pixel;
    now_ = start_ = valueIn(settings);
}

void AdjustTool::move(const Pointer& pointer) {
    const float moved = pointer.pixel.x - anchor_.x;
    moved_ = moved_ || std::abs(moved) > 2;
    set(value_ == Value::Radius ? glm::clamp(std::round(start_ + moved), 1.0f, ToolSettings::kLargestRadius)
                                : glm::clamp(std::round((start_ + moved / kDialPixels) * 100) / 100, 0.0f, 1.0f));
}

void AdjustTool::draw(Overlay& overlay, const Pointer& /*pointer*/, const std::optional<SurfaceHit>& /*hit*/) const {
    const float radius = value_ == Value::Radius ? now_ : now_ * kDialPixels;
    const glm::vec3 colour = value_ == Value::Weight ? rampColour(editor_.settings().display.ramp, now_) : glm::vec3(1);
    overlay.dot(anchor_, radius, {colour, 0.25f});
    overlay.outlinedPath(Overlay::circle(anchor_, radius), true, glm::vec4(1));
    if (value_ != Value::Radius) overlay.outlinedPath(Overlay::circle(anchor_, kDialPixels), true, {1, 1, 1, 0.4f});
}

}  // namespace sinew
