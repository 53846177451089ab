#include "ui/panels/bone_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>

#include "core/base/text.h"
#include "ui/panels/bone_tree.h"
#include "ui/tools/pick_tools.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"
#include "ui/window/theme.h"

namespace sinew {

BonePanel::BonePanel(Editor& editor, Actions& actions, Viewport& viewport) : editor_(editor) {
    auto* tree = new BoneTree(editor);
    auto* search = new QLineEdit;
    search->setObjectName("boneSearch");
    search->setPlaceholderText(tr("Search bones"));
    search->setToolTip(tr("List the bones whose names contain this. Enter picks the first."));
    search->setClearButtonEnabled(true);
    search->addAction(icon("search"), QLineEdit::LeadingPosition);
    connect(search, &QLineEdit::textChanged, tree, &BoneTree::search);
    connect(&editor, &Editor::opened, search, &QLineEdit::clear);
    connect(search, &QLineEdit::returnPressed, tree, [tree, search] {
        tree->chooseFirstShown();
        search->clear();
        tree->setFocus();
    });
    actions.add({"bones.search", tr("Search Bones"), tr("Type a bone's name to pick it"), "/"}, [search] {
        search->setFocus();
        search->selectAll();
    });

    QComboBox* filter =
        comboBox({tr("Hierarchy"), tr("Flat list"), tr("With weight"), tr("On selection"), tr("Under brush"),
                  tr("Unlocked"), tr("Pinned")},
                 tr("Which bones to list. Under brush lists those where the pointer last rested on the mesh."),
                 [tree](int index) { tree->setFilter(BoneTree::Filter(index)); });
    filter->setObjectName("boneFilter");
    filter->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(&viewport, &Viewport::pointerRested, tree, [tree, &editor, &viewport] {
        if (tree->filter() == BoneTree::Filter::UnderBrush)
            tree->setUnderBrush(bonesUnderBrush(editor, viewport.pointer()));
    });
    auto* top = new QHBoxLayout;
    top->addWidget(search, 1);
    top->addWidget(filter);
    tree->addAction(actions.add(
        {"bones.pin", tr("Pin or Unpin"), tr("Mark the selected bones for the list's Pinned filter"), "Shift+P"},
        [tree] { tree->togglePins(); }));
    for (const char* id : {"lock", "unlock", "lock-branch", "unlock-branch", "lock-all-but-selected", "make-sink",
                           "add-sink-bone", "add-mask", "remove-mask"}) {
        tree->addAction(actions[QString("bones.") + id]);
    }
    tree->addActions({actions["select.by-bone"], actions["pose.reset-bone"]});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 4, 6, 4);
    layout->setSpacing(3);
    layout->addLayout(top);
    layout->addWidget(tree, 1);
    layout->addLayout(
        actionRow({actions["bones.lock-all"], actions["bones.unlock-all"], actions["bones.invert-locks"]}));
    layout->addLayout(makeRules());
    connect(&editor, &Editor::edited, this, &BonePanel::refresh);
    connect(&editor, &Editor::settingsChanged, this,
            [this] { multiPaint_->setChecked(editor_.settings().multiPaint); });
}

void BonePanel::setOption(const QString& label, const std::string& key, const std::string& value) {
    editor_.perform(label, Step{"options", {}}.with(key, value));
}

QLayout* BonePanel::makeRules() {
    autoNormalize_ =
        checkBox(tr("Auto Normalize"), tr("Keep each edited vertex's weights summing to 1"),
                 [this](bool on) { setOption(tr("Auto Normalize"), "auto-normalize", on ? "on" : "off"); });
    multiPaint_ = checkBox(
        tr("Multi-Paint"),
        tr("Paint the selected bones as one, keeping their ratios. Shift with a right-click selects another bone."),
        [this](bool on) { editor_.changeSettings([&](ToolSettings& settings) { settings.multiPaint = on; }); });
    limit_ = spinBox(1, kMaxInfluences, 0, tr("The most bones that an edit leaves on a vertex"),
                     [this](double limit) { setOption(tr("Influence Limit"), "limit", std::to_string(int(limit))); });
    limit_->setButtonSymbols(QAbstractSpinBox::UpDownArrows);
    sink_ = comboBox({}, tr("The bone that takes weight which has nowhere else to go"), [this](int index) {
        setOption(tr("Sink"), "sink", index == 0 ? "auto" : sink_->itemText(index).toStdString());
    });
    mask_ = comboBox({}, tr("The mask that scales every brush and operation. Add one from the Bones menu."),
                     [this](int index) {
                         setOption(tr("Mask"), "mask", index == 0 ? "none" : mask_->itemText(index).toStdString());
                     });
    auto* limit = new QHBoxLayout;
    limit->setSpacing(6);
    limit->addWidget(plainText(tr("Limit")));
    limit->addWidget(limit_, 1);

    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(3);
    grid->setHorizontalSpacing(8);
    grid->addWidget(autoNormalize_, 0, 0);
    grid->addWidget(multiPaint_, 1, 0);
    grid->addLayout(limit, 2, 0);
    grid->addWidget(plainText(tr("Sink")), 0, 1);
    grid->addWidget(sink_, 0, 2);
    grid->addWidget(plainText(tr("Mask")), 1, 1);
    grid->addWidget(mask_, 1, 2);
    grid->setColumnStretch(2, 1);
    return grid;
}

void BonePanel::refresh() {
    const State& state = editor_.state();
    const Rules& rules = state.rules;
    autoNormalize_->setChecked(rules.autoNormalize);
    showValue(limit_, rules.influenceLimit);
    const auto fill = [](QComboBox* box, const QStringList& names, const QString& current) {
        if (box->property("names") != names) {
            box->clear();
            box->addItems(names);
            box->setProperty("names", names);
        }
        box->setCurrentIndex(int(std::max<qsizetype>(names.indexOf(current, 1), 0)));
    };
    QStringList sinks{tr("Automatic")};
    for (BoneId bone = 0; bone < rules.bones.size(); ++bone) {
        if (rules.bones[bone].deforms) sinks << qt(state.nameOf(bone));
    }
    fill(sink_, sinks, rules.sink == kNone ? "" : qt(state.nameOf(rules.sink)));
    fill(mask_, QStringList{tr("None")} + qt(namesOf(state.masks)),
         rules.mask == kNone ? "" : qt(state.nameOf(rules.mask)));
}

}  // namespace sinew
