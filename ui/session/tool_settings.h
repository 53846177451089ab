#pragma once

#include "core/paint/brush.h"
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
enum class GizmoMode : uint8_t { Off, Rotate, Move, Scale };
enum class Keymap : uint8_t { Blender, Maya };

/// What the rigger has set in the window. It is remembered from run to run, and is never an undo step.
struct ToolSettings {
    static constexpr float kLargestRadius = 1000;

    ToolKind tool = ToolKind::Paint;
    Brush brush;  ///< But for its strength, of which each kind has its own.
    std::array<float, kBrushNames.size()> strengths{1, 0.2f, 0.2f, 0.5f, 0.5f, 0.5f, 0.7f, 0.3f, 1};
    float radiusPixels = 50;
    bool pressureSetsStrength = true;
    bool pressureSetsRadius = false;
    bool multiPaint = false;
    bool radialGradient = false;
    SelectMode selectMode = SelectMode::Replace;
    bool selectThrough = false;
    GizmoMode gizmo = GizmoMode::Off;

    DisplayOptions display;  ///< But for its bones, and whether it has vertices.
    bool showSkeleton = true;
    Keymap keymap = Keymap::Blender;

    bool selects() const { return tool >= ToolKind::SelectBrush && tool <= ToolKind::SelectCircle; }
    /// The gradient always draws.
    BrushKind kind() const { return tool == ToolKind::Paint ? brush.kind : BrushKind::Draw; }
    float& strength() { return strengths[size_t(kind())]; }
    float strength() const { return strengths[size_t(kind())]; }
    Brush brushOf(BrushKind wanted) const {
        Brush made = brush;
        made.kind = wanted;
        made.strength = strengths[size_t(wanted)];
        return made;
    }

    void load();
    void store() const;
};

}  // namespace sinew
