#include "ui/panels/tool_options.h"

#include <QComboBox>
#include <QMenu>
#include <QToolButton>
#include <QWidgetAction>

#include "ui/panels/preset_button.h"
#include "ui/panels/pressure_curve.h"
#include "ui/session/job.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/value_slider.h"

namespace sinew {
namespace {

bool paints(const ToolSettings& settings) { return settings.tool == ToolKind::Paint; }
bool paintsOrFades(const ToolSettings& settings) { return paints(settings) || settings.tool == ToolKind::Gradient; }
bool selects(const ToolSettings& settings) { return settings.selects(); }
bool always(const ToolSettings& /*settings*/) { return true; }

}  // namespace

ToolOptions::ToolOptions(Editor& editor, Actions& actions) : QToolBar(tr("Tool Options")), editor_(editor) {
    setObjectName("toolOptions");
    setIconSize({18, 18});
    addSliders();
    addLists();
    addButton(actions["select.through"], tr("Through"), selects);
    addButton(actions["select.soft-edge"], {}, selects);
    addButton(actions["select.none"], tr("Deselect"), selects);
    addButton(actions["brush.accumulate"], {},
              [](const ToolSettings& settings) { return paints(settings) && !settings.brushType().piles; });
    addButton(actions["brush.new-bones"], tr("New Bones"),
              [](const ToolSettings& settings) { return settings.brushType().usesNewBones; });

    auto* pen = new QToolButton;
    pen->setText(tr("Pen"));
    pen->setToolTip(tr("What the pen's pressure does"));
    pen->setPopupMode(QToolButton::InstantPopup);
    auto* curve = new QWidgetAction(pen);
    curve->setDefaultWidget(new PressureCurve(editor));
    pen->setMenu(new QMenu(pen));
    pen->menu()->addActions({actions["brush.pressure-strength"], actions["brush.pressure-radius"], curve});
    controls_.push_back({addWidget(pen), paints, {}});
    controls_.push_back({addWidget(new PresetButton(editor)), paints, {}});
    addButton(actions["brush.flood"], {}, paints);

    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    addWidget(gap);
    addList({tr("Weights"), tr("All Bones"), tr("Influence Count"), tr("Difference"), tr("Material"),
             tr("Layer Coverage"), tr("Distortion")},
            tr("What colours the surface"), always,
            [](ToolSettings& settings) -> auto& { return settings.display.shading; });
    addActions({actions["view.wireframe"], actions["view.skeleton"]});
    connect(&editor, &Editor::settingsChanged, this, &ToolOptions::refresh);
    refresh();
}

void ToolOptions::addSliders() {
    addSlider(
        tr("Radius"), ToolSettings::kLargestRadius, 200, 0, tr("The brush's radius, in pixels"),
        [](const ToolSettings& settings) {
            return paints(settings) || settings.tool == ToolKind::Nudge || settings.tool == ToolKind::SelectBrush ||
                   settings.tool == ToolKind::SelectCircle;
        },
        [](ToolSettings& settings) -> float& { return settings.radiusPixels; });
    addSlider(tr("Strength"), 1, 1, 2, tr("How much of its effect the brush has"), paintsOrFades,
              [](ToolSettings& settings) -> float& { return settings.strength(); });
    addSlider(
        tr("Weight"), 1, 1, 3, tr("What Draw paints, and what Add and Subtract change by"),
        [](const ToolSettings& settings) {
            return (paintsOrFades(settings) && settings.brushType().usesWeight) ||
                   settings.tool == ToolKind::SampleWeight;
        },
        [](ToolSettings& settings) -> float& { return settings.brush.weight; });
    addSlider(
        tr("Factor"), 10, 2, 2, tr("What the weight is multiplied by"),
        [](const ToolSettings& settings) { return settings.brushType().usesFactor; },
        [](ToolSettings& settings) -> float& { return settings.brush.factor; });
}

void ToolOptions::addLists() {
    addList(
        {tr("Linear"), tr("Radial")}, tr("The gradient's shape"),
        [](const ToolSettings& settings) { return settings.tool == ToolKind::Gradient; },
        [](ToolSettings& settings) -> auto& { return settings.radialGradient; });
    addList({tr("Smooth Falloff"), tr("Linear Falloff"), tr("Sharp Falloff"), tr("Round Falloff"), tr("No Falloff")},
            tr("How the effect fades from the centre"), paintsOrFades,
            [](ToolSettings& settings) -> auto& { return settings.brush.falloff; });
    addList({tr("Surface"), tr("Volume"), tr("Projected")},
            tr("What the brush reaches.\nSurface: along the skin that it touches.\nVolume: all inside a ball, such as "
               "layers of clothing.\nProjected: all under the circle, front and back."),
            paints, [](ToolSettings& settings) -> auto& { return settings.brush.reach; });
    addList({tr("No Symmetry"), tr("Symmetry"), tr("Symmetry X"), tr("Symmetry Y"), tr("Symmetry Z")},
            tr("Also paint the opposite bone on the other side, in any pose: across the character's own plane, or "
               "along an axis"),
            paintsOrFades, [](ToolSettings& settings) -> auto& { return settings.brush.symmetry; });
    addList({tr("Replace"), tr("Add"), tr("Subtract"), tr("Intersect")},
            tr("What a drag does to the selection, when no key is held"), selects,
            [](ToolSettings& settings) -> auto& { return settings.selectMode; });
}

void ToolOptions::addSlider(const QString& label, double high, double dragHigh, int decimals, const QString& tip,
                            Applies applies, const std::function<float&(ToolSettings&)>& member) {
    auto* slider = new ValueSlider(label, decimals == 0 ? 1 : 0, dragHigh, high, decimals, tip);
    connect(slider, &ValueSlider::valueChanged, this, [this, member](double value) {
        editor_.changeSettings([&](ToolSettings& settings) { member(settings) = float(value); });
    });
    controls_.push_back({addWidget(slider), std::move(applies),
                         [slider, member](ToolSettings settings) { slider->show(member(settings)); }});
}

template <typename Member>
void ToolOptions::addList(const QStringList& items, const QString& tip, Applies applies, Member member) {
    QComboBox* box = comboBox(items, tip, [this, member](int index) {
        editor_.changeSettings([&](ToolSettings& settings) {
            member(settings) = std::remove_reference_t<decltype(member(settings))>(index);
        });
    });
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    controls_.push_back({addWidget(box), std::move(applies),
                         [box, member](ToolSettings settings) { box->setCurrentIndex(int(member(settings))); }});
}

void ToolOptions::addButton(QAction* action, const QString& text, Applies applies) {
    auto* made = new QToolButton;
    made->setDefaultAction(action);
    auto shorten = [made, text] {
        if (!text.isEmpty()) made->setText(text);
    };
    connect(action, &QAction::changed, made, shorten);
    shorten();
    controls_.push_back({addWidget(made), std::move(applies), {}});
}

void ToolOptions::refresh() {
    for (const auto& [action, applies, show] : controls_) {
        action->setVisible(applies(editor_.settings()));
        if (show) show(editor_.settings());
    }
}

}  // namespace sinew
