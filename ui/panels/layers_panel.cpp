#include "ui/panels/layers_panel.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>
#include <QToolButton>

#include "core/session/table.h"
#include "ui/panels/layer_list.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/value_slider.h"

namespace sinew {

LayersPanel::LayersPanel(Editor& editor, Actions& actions) : editor_(editor), fading_(editor) {
    auto* list = new LayerList(editor);
    for (const char* id : {"add", "duplicate", "remove", "rename", "add-mask", "drop-mask", "merge-down", "flatten"})
        list->addAction(actions[QString("layers.") + id]);

    auto* commands = new QHBoxLayout;
    for (const auto& [id, text] : {std::pair("layers.add", tr("Add")),
                                   {"layers.duplicate", tr("Duplicate")},
                                   {"layers.remove", tr("Remove")},
                                   {"layers.merge-down", tr("Merge Down")},
                                   {"layers.flatten", tr("Flatten")}}) {
        auto* made = new QToolButton;
        made->setText(text);
        made->setToolTip(actions[id]->toolTip());
        made->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(made, &QToolButton::clicked, actions[id], &QAction::trigger);
        commands->addWidget(made);
    }

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 4, 6, 4);
    layout->setSpacing(3);
    layout->addWidget(list, 1);
    layout->addLayout(makeSettings());
    layout->addLayout(commands);
    for (const auto signal : {&Editor::edited, &Editor::settingsChanged, &Editor::chosenChanged})
        connect(&editor, signal, this, &LayersPanel::refresh);
}

Step LayersPanel::stepForActive() const {
    const LayerStack& stack = editor_.state().stack;
    return Step{"layer", {}}.with("name", stack.names()[stack.active]);
}

QLayout* LayersPanel::makeSettings() {
    opacity_ = new ValueSlider(tr("Opacity"), 0, 1, 1, 2, tr("How much the active layer counts"));
    opacity_->setObjectName("layerOpacity");
    connect(opacity_, &ValueSlider::valueChanged, this, &LayersPanel::fadeTo);
    connect(opacity_, &ValueSlider::finished, this, &LayersPanel::finishFading);
    connect(&editor_, &Editor::interrupted, this, [this] { preview_.reset(); });
    mask_ =
        button({}, tr("Paint where the layer counts. Choose a bone to paint weights again."), [this] { paintMask(); });
    solo_ = checkBox(tr("Solo"), tr("Show the active layer alone over Base. A save still has every layer."),
                     [this](bool on) { editor_.perform(tr("Solo Layer"), stepForActive().withSwitch("solo", on)); });
    mirror_ = checkBox(tr("Mirror"), tr("Keep the layer's two sides alike, whichever you paint"), [this](bool on) {
        editor_.perform(tr("Mirror Layer"), stepForActive().withSwitch("mirror", on));
    });
    coverage_ =
        checkBox(tr("Show Coverage"), tr("Colour the surface by what the active layer covers"), [this](bool on) {
            editor_.changeSettings(
                [&](ToolSettings& settings) { settings.display.shading = on ? Shading::Coverage : Shading::Weights; });
        });

    auto* top = new QHBoxLayout;
    top->addWidget(opacity_, 1);
    top->addWidget(mask_);
    auto* switches = new QHBoxLayout;
    for (QCheckBox* box : {solo_, mirror_, coverage_}) switches->addWidget(box);
    auto* rows = new QVBoxLayout;
    rows->addLayout(top);
    rows->addLayout(switches);
    return rows;
}

void LayersPanel::fadeTo(double opacity) {
    faded_ = stepForActive().with("opacity", float(opacity));
    if (!opacity_->isDragging()) return;
    if (!preview_) preview_.emplace(editor_);
    preview_->replace([&state = preview_->state(), before = editor_.document().committed(), step = faded_] {
        Progress unwatched;
        orThrow(runStep(state = before, step, unwatched));
    });
    editor_.preview();
}

void LayersPanel::finishFading() {
    if (faded_.name.empty()) return;
    fading_.change(tr("Layer Opacity"), std::exchange(faded_, {}), true);
    fading_.settle();
}

void LayersPanel::paintMask() {
    const LayerStack& stack = editor_.state().stack;
    const MaskId mask = stack.layers[stack.active].mask;
    if (mask == kNone) {
        editor_.perform(tr("Add Layer Mask"), Step{"add-layer-mask", {}});
    } else {
        editor_.chooseMask(editor_.chosenMask() == mask ? MaskId(kNone) : mask);
    }
}

void LayersPanel::refresh() {
    if (!editor_.isOpen()) return;
    const LayerStack& stack = editor_.state().stack;
    const Layer base;
    const Layer& layer = stack.active == kBaseLayer ? base : stack.layers[stack.active];
    for (QWidget* control : std::array<QWidget*, 3>{opacity_, mask_, mirror_})
        control->setEnabled(stack.active != kBaseLayer);
    opacity_->show(layer.opacity);
    const QString toggle = editor_.chosenMask() == layer.mask ? tr("Paint Weights") : tr("Paint Mask");
    mask_->setText(layer.mask == kNone ? tr("Add Mask") : toggle);
    solo_->setEnabled(!stack.isFlat());
    solo_->setChecked(stack.solo != kNone);
    mirror_->setChecked(layer.mirrors);
    coverage_->setChecked(editor_.settings().display.shading == Shading::Coverage);
}

}  // namespace sinew
