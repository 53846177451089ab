#include <QMenu>
#include <QToolBar>

#include "core/ops/strokes.h"
#include "ui/actions/commands.h"
#include "ui/session/job.h"
#include "ui/tools/pick_tools.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/text.h"

namespace sinew {
namespace {

class ToolCommands {
    Q_DECLARE_TR_FUNCTIONS(ToolCommands)

public:
    Actions& actions;
    Editor& editor;
    Viewport& viewport;
    QMenu& menu;
    QToolBar& bar;

    void addBrushes() const {
        // A brush that is not listed here still gets its button.
        const QHash<QString, std::pair<QString, QString>> keysAndIcons{{"draw", {"D", "brush"}},
                                                                       {"add", {"Shift+A", "circle-plus"}},
                                                                       {"subtract", {"Shift+D", "circle-minus"}},
                                                                       {"scale", {"", "scaling"}},
                                                                       {"smooth", {"U", "droplet"}},
                                                                       {"sharpen", {"", "triangle"}},
                                                                       {"smear", {"", "pointer"}},
                                                                       {"average", {"", "equal"}},
                                                                       {"erase", {"Shift+E", "eraser"}},
                                                                       {"fix", {"X", "wand-sparkles"}},
                                                                       {"optimize", {"", "bend"}}};
        for (const BrushType& type : allBrushes()) {
            const auto [keys, iconName] = keysAndIcons.value(qt(type.name), {"", "brush"});
            tool(ToolKind::Paint,
                 {"tool." + qt(type.name), translated(type.label), translated(type.help), keys, iconName}, &type);
        }
        separate();
        tool(ToolKind::Gradient,
             {"tool.gradient", tr("Gradient"), tr("Draw a linear or radial fade"), "Shift+G", "blend"});
        tool(ToolKind::SampleWeight,
             {"tool.sample", tr("Sample"), tr("Take a weight or a bone from the surface"), "", "pipette"});
        tool(ToolKind::Nudge, {"tool.nudge", tr("Nudge"),
                               tr("Drag the posed surface; the weights follow as far as they can"), "Shift+N", "hand"});
        separate();
    }

    void addSelectionAndPosing() const {
        using enum ToolKind;
        tool(SelectBox, {"tool.box", tr("Box Select"), tr("Select the vertices in a box"), "B", "square-dashed"});
        tool(SelectLasso,
             {"tool.lasso", tr("Lasso Select"), tr("Select the vertices in a drawn outline"), "Shift+L", "lasso"});
        tool(SelectCircle, {"tool.circle", tr("Circle Select"), tr("Select the vertices under a circle on the screen"),
                            "C", "circle-dashed"});
        tool(SelectBrush, {"tool.select-brush", tr("Brush Select"),
                           tr("Select along the surface, as the paint brush reaches"), "W", "paintbrush-vertical"});
        separate();
        tool(PickBone,
             {"tool.pose", tr("Pick and Pose"), tr("Click bones to pick them, and drag their handles"), "P", "bone"});
        menu.addSeparator();
    }

    void addBrushCommands() const {
        const auto adjusting = [&](AdjustTool::Value value, const Actions::Spec& spec) {
            QAction* action = actions.add(spec, [&viewport = viewport, value] {
                viewport.setFocus();
                viewport.gestures().adjust(value, viewport.pointer());
                viewport.update();
            });
            action->setAutoRepeat(false);
            menu.addAction(action);
        };
        adjusting(AdjustTool::Value::Radius,
                  {"brush.radius", tr("Drag Radius"), tr("Set the radius by moving the pointer"), "F"});
        adjusting(AdjustTool::Value::Strength,
                  {"brush.strength", tr("Drag Strength"), tr("Set the strength by moving the pointer"), "Shift+F"});
        adjusting(AdjustTool::Value::Weight,
                  {"brush.weight", tr("Drag Weight"), tr("Set the weight by moving the pointer"), "Ctrl+F"});
        const auto resizing = [&](float factor, const Actions::Spec& spec) {
            menu.addAction(actions.add(spec, [&editor = editor, factor] {
                editor.changeSettings([&](ToolSettings& settings) {
                    const float radius = settings.radiusPixels * factor;
                    settings.radiusPixels = std::clamp(factor > 1 ? std::ceil(radius) : std::floor(radius), 1.0f,
                                                       ToolSettings::kLargestRadius);
                });
            }));
        };
        resizing(0.85f, {"brush.smaller", tr("Smaller Brush"), tr("Shrink the radius"), "["});
        resizing(1.18f, {"brush.larger", tr("Larger Brush"), tr("Grow the radius"), "]"});
        menu.addSeparator();
        menu.addAction(actions.add(
            {"brush.flood", tr("Flood"), tr("Apply the brush to the whole selection, or to all that is shown"),
             "Ctrl+X", "paint-bucket"},
            [&editor = editor] {
                const Brush brush = editor.settings().brushOf(editor.settings().brushType());
                editor.perform(tr("Flood"), floodStep(editor.state(), brush, editor.paintedChannels()));
            }));
        menu.addAction(actions.add(
            {"brush.sample-weight", tr("Sample Weight"), tr("Take the weight under the pointer"), "Shift+X"},
            [&editor = editor, &viewport = viewport] { sampleWeight(editor, viewport.pointer()); }));
        menu.addAction(
            actions.add({"brush.sample-bone", tr("Sample Bone"),
                         tr("List the bones under the pointer; so does Ctrl with a right-click"), "Ctrl+Shift+X"},
                        [&viewport = viewport] { viewport.listBones(); }));
    }

    void addBrushSwitches() const {
        menu.addSeparator();
        const auto setting = [&](const Actions::Spec& spec, const std::function<bool&(ToolSettings&)>& member) {
            menu.addAction(actions.addSetting(spec, member));
        };
        setting({"brush.multi-paint", tr("Multi-Paint"), tr("Paint the selected bones as one, keeping their ratios"),
                 "Shift+M"},
                [](ToolSettings& settings) -> bool& { return settings.multiPaint; });
        setting({"brush.accumulate", tr("Accumulate"), tr("Let the dabs of one stroke pile up"), ""},
                [](ToolSettings& settings) -> bool& { return settings.brush.accumulate; });
        setting({"brush.new-bones", tr("Smooth Brings in New Bones"),
                 tr("When off, Smooth only rebalances the bones that each vertex has"), ""},
                [](ToolSettings& settings) -> bool& { return settings.brush.newBones; });
        setting({"brush.pressure-strength", tr("Pressure Sets Strength"),
                 tr("Let the pen's pressure scale the strength"), ""},
                [](ToolSettings& settings) -> bool& { return settings.pressureSetsStrength; });
        setting(
            {"brush.pressure-radius", tr("Pressure Sets Radius"), tr("Let the pen's pressure scale the radius"), ""},
            [](ToolSettings& settings) -> bool& { return settings.pressureSetsRadius; });
        setting(
            {"select.through", tr("Select Through"), tr("Also select the vertices that the surface covers"), "Alt+Z"},
            [](ToolSettings& settings) -> bool& { return settings.selectThrough; });
    }

    void addGizmos() const {
        const auto gizmo = [&](GizmoMode mode, const Actions::Spec& spec) {
            actions.addToggle(
                spec, [&editor = editor, mode] { return editor.settings().gizmo == mode; },
                [&editor = editor, mode](bool on) {
                    editor.interrupt();
                    editor.changeSettings([&](ToolSettings& settings) { settings.gizmo = on ? mode : GizmoMode::Off; });
                });
        };
        gizmo(GizmoMode::Rotate,
              {"gizmo.rotate", tr("Rotate Bone"),
               tr("Show or hide handles that rotate the active bone; the brush stays in hand"), "R", "rotate-3d"});
        gizmo(GizmoMode::Move,
              {"gizmo.move", tr("Move Bone"), tr("Show or hide handles that move the active bone"), "G", "move-3d"});
        gizmo(GizmoMode::Scale, {"gizmo.scale", tr("Scale Bone"), tr("Show or hide handles that scale the active bone"),
                                 "S", "scale-3d"});
        gizmo(GizmoMode::Reach, {"gizmo.reach", tr("Reach"),
                                 tr("Show or hide a ring that drags a hand or a foot, with the limb following"), "Y"});
        gizmo(GizmoMode::Curl,
              {"gizmo.curl", tr("Curl"),
               tr("Show or hide a ring that curls the selected bones and all under them; on a hand it makes a fist"),
               "Shift+R"});
        actions.addSetting({"gizmo.both-sides", tr("Both Sides"),
                            tr("Have the handles pose the opposite bones too, as in a mirror"), "Shift+Y"},
                           [](ToolSettings& settings) -> bool& { return settings.posesBothSides; });
    }

private:
    void separate() const {
        menu.addSeparator();
        bar.addSeparator();
    }

    void tool(ToolKind kind, const Actions::Spec& spec, const BrushType* brush = nullptr) const {
        const auto isOn = [&editor = editor, kind, brush] {
            return editor.settings().tool == kind && (!brush || editor.settings().brush.type == brush);
        };
        QAction* action = actions.addToggle(spec, isOn, [&editor = editor, kind, brush](bool) {
            editor.changeSettings([&](ToolSettings& settings) {
                settings.tool = kind;
                if (brush != nullptr) settings.brush.type = brush;
            });
        });
        menu.addAction(action);
        bar.addAction(action);
    }
};

}  // namespace

void addToolCommands(Actions& actions, Editor& editor, Viewport& viewport, QMenu& menu, QToolBar& bar) {
    const ToolCommands tools{actions, editor, viewport, *menu.addMenu(ToolCommands::tr("Tool")), bar};
    tools.addBrushes();
    tools.addSelectionAndPosing();
    const ToolCommands others{actions, editor, viewport, menu, bar};
    others.addBrushCommands();
    others.addBrushSwitches();
    others.addGizmos();
}

}  // namespace sinew
