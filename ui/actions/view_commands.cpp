#include <QMenu>

#include "ui/actions/commands.h"
#include "ui/viewport/viewport.h"

namespace sinew {
namespace {

class ViewCommands {
    Q_DECLARE_TR_FUNCTIONS(ViewCommands)

public:
    Actions& actions;
    Editor& editor;
    Viewport& viewport;
    QMenu& menu;

    void addCamera() const {
        menu.addAction(actions.add({"view.frame-all", tr("Frame All"), tr("Fit the character into the view"), "Home"},
                                   [&viewport = viewport] { viewport.frameAll(); }));
        menu.addAction(actions.add({"view.frame-selected", tr("Frame Selected"),
                                    tr("Fit the selection, or else the active bone's part of the mesh"), "."},
                                   [&viewport = viewport] { viewport.frameSelected(); }));
        QMenu* sides = menu.addMenu(tr("Look From"));
        const auto side = [&](const QString& id, const QString& text, const QString& keys, float yaw, float pitch) {
            sides->addAction(actions.add({"view." + id, text, tr("Look along an axis"), keys},
                                         [&viewport = viewport, yaw, pitch] { viewport.lookFrom(yaw, pitch); }));
        };
        side("front", tr("Front"), "1", 0, 0);
        side("back", tr("Back"), "Alt+1 | Ctrl+Num+1", 180, 0);
        side("right", tr("Right"), "3", 90, 0);
        side("left", tr("Left"), "Alt+3 | Ctrl+Num+3", -90, 0);
        side("top", tr("Top"), "7", 0, 90);
        side("bottom", tr("Bottom"), "Alt+7 | Ctrl+Num+7", 0, -90);
        menu.addAction(actions.addToggle(
            {"view.orthographic", tr("Orthographic"), tr("Look without perspective"), "5"},
            [&viewport = viewport] { return !viewport.camera().perspective; },
            [&viewport = viewport](bool on) {
                viewport.camera().perspective = !on;
                viewport.update();
            }));
        menu.addAction(actions.addToggle(
            {"view.follow", tr("Follow Bone"),
             tr("Have the camera travel with the bone that is active now, as a clip plays"), "Shift+T"},
            [&viewport = viewport] { return viewport.isFollowing(); },
            [&editor = editor, &viewport = viewport](bool on) { viewport.follow(on ? editor.activeBone() : kNone); }));
        menu.addSeparator();
    }

    void addShadings() const {
        const auto shading = [&](Shading shown, const Actions::Spec& spec) {
            menu.addAction(actions.addToggle(
                spec, [&editor = editor, shown] { return editor.settings().display.shading == shown; },
                [&editor = editor, shown](bool on) {
                    editor.changeSettings(
                        [&](ToolSettings& settings) { settings.display.shading = on ? shown : Shading::Weights; });
                }));
        };
        shading(Shading::Weights, {"view.weights", tr("Weights"), tr("Colour the active bone's weight"), "F5"});
        shading(Shading::AllBones, {"view.all-bones", tr("All Bones"), tr("Give every bone its own colour"), "F6"});
        shading(Shading::InfluenceCount,
                {"view.influences", tr("Influence Count"), tr("Colour how many bones each vertex has"), "F7"});
        shading(Shading::Difference,
                {"view.difference", tr("Difference"), tr("Colour what has changed since the file was opened"), "F8"});
        shading(Shading::Material, {"view.material", tr("Material"), tr("Show the colours and textures"), "F9"});
        shading(Shading::Coverage,
                {"view.coverage", tr("Layer Coverage"), tr("Colour what the active layer covers"), "F10"});
        shading(Shading::Distortion,
                {"view.distortion", tr("Distortion"), tr("Colour stretch and creasing over all poses"), "F4"});
        menu.addSeparator();
    }

    void addSwitches() const {
        const auto setting = [&](const Actions::Spec& spec, const std::function<bool&(ToolSettings&)>& member) {
            menu.addAction(actions.addSetting(spec, member));
        };
        setting(
            {"view.stored", tr("Stored Weights"), tr("Show the stored numbers instead of the shares that deform"), ""},
            [](ToolSettings& settings) -> bool& { return settings.display.storedWeights; });
        menu.addAction(actions.addHeld({"view.as-opened", tr("Weights as Opened"),
                                        tr("Hold the key to see the weights that the file was opened with"), "O"},
                                       [&viewport = viewport](bool on) { viewport.setShowsOpened(on); }));
        menu.addAction(actions.addToggle(
            {"view.safe-ramp", tr("Colour-Blind-Safe Ramp"), tr("Use a ramp that runs from dark to light"), ""},
            [&editor = editor] { return editor.settings().display.ramp == Ramp::ColourBlindSafe; },
            [&editor = editor](bool on) {
                editor.changeSettings([&](ToolSettings& settings) {
                    settings.display.ramp = on ? Ramp::ColourBlindSafe : Ramp::Classic;
                });
            }));
        menu.addSeparator();
        setting({"view.skeleton", tr("Skeleton"), tr("Draw the bones over the mesh"), "J", "person-standing"},
                [](ToolSettings& settings) -> bool& { return settings.showSkeleton; });
        setting(
            {"view.mirror-plane", tr("Mirror Plane"), tr("Draw each character's plane, with an arrow to its left"), ""},
            [](ToolSettings& settings) -> bool& { return settings.showMirrorPlane; });
        setting({"view.wireframe", tr("Wireframe"), tr("Draw the edges of the file's own polygons"), "Z", "grid-3x3"},
                [](ToolSettings& settings) -> bool& { return settings.display.wireframe; });
        setting({"view.contours", tr("Contour Lines"), tr("Draw a line at each tenth of the weight"), "Shift+C"},
                [](ToolSettings& settings) -> bool& { return settings.display.contours; });
        setting({"view.grid", tr("Grid"), tr("Draw the floor"), ""},
                [](ToolSettings& settings) -> bool& { return settings.display.grid; });
        setting({"view.smooth-edges", tr("Smooth Edges"), tr("Antialias the picture; slow without a GPU"), ""},
                [](ToolSettings& settings) -> bool& { return settings.display.smoothEdges; });
    }
};

}  // namespace

void addViewCommands(Actions& actions, Editor& editor, Viewport& viewport, QMenu& menu) {
    const ViewCommands commands{actions, editor, viewport, menu};
    commands.addCamera();
    commands.addShadings();
    commands.addSwitches();
}

}  // namespace sinew
