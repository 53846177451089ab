#pragma once

#include <QStringList>
#include <ranges>

#include "core/paint/brush_type.h"
#include "core/select/selection.h"
#include "render/display_options.h"

namespace sinew {

enum class ToolKind : uint8_t {
    Paint,
    Nudge,
    Gradient,
    SampleWeight,
    SelectBrush,
    SelectBox,
    SelectLasso,
    SelectCircle,
    PickBone
};
enum class GizmoMode : uint8_t { Off, Rotate, Move, Scale, Reach, Curl };
enum class Keymap : uint8_t { Blender, Maya };

/// What the rigger has set in the window. It is remembered from run to run, and is never an undo step.
struct ToolSettings {
    static constexpr float kLargestRadius = 1000;

    ToolKind tool = ToolKind::Paint;
    Brush brush;  ///< But for its strength, of which each kind has its own.
    std::vector<float> strengths{std::from_range, allBrushes() | std::views::transform(&BrushType::strength)};
    float radiusPixels = 50;
    bool pressureSetsStrength = true;
    bool pressureSetsRadius = false;
    float penFirmness = 0.5f;  ///< 0..1. It bends the pressure curve, which is straight at a half.
    bool multiPaint = false;
    bool radialGradient = false;
    SelectMode selectMode = SelectMode::Replace;
    bool selectThrough = false;
    GizmoMode gizmo = GizmoMode::Off;
    bool posesBothSides = false;

    DisplayOptions display;  ///< But for its bones, and whether it has vertices.
    bool showSkeleton = true;
    bool showMirrorPlane = false;
    Keymap keymap = Keymap::Blender;

    bool selects() const { return tool >= ToolKind::SelectBrush && tool <= ToolKind::SelectCircle; }
    float shapedPressure(float pressure) const { return std::pow(pressure, std::pow(16.0f, penFirmness - 0.5f)); }
    /// The gradient always draws.
    const BrushType& brushType() const { return tool == ToolKind::Paint ? *brush.type : brushNamed("draw"); }
    float& strength() { return strengths[size_t(&brushType() - allBrushes().data())]; }
    float strength() const { return brushOf(brushType()).strength; }

    Brush brushOf(const BrushType& type) const {
        Brush made = brush;
        made.type = &type;
        made.strength = strengths[size_t(&type - allBrushes().data())];
        return made;
    }

    void load();
    void store() const;

    /// A preset is a brush with all its settings, under a name.
    static QStringList presets();
    void loadPreset(const QString& name);
    void storePreset(const QString& name) const;
    static void forgetPreset(const QString& name);
};

}  // namespace sinew
