#include "ui/panels/pose_panel.h"

#include <QGridLayout>
#include <QLabel>
#include <QRegularExpression>

#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"
#include "ui/widgets/value_slider.h"

namespace sinew {

PosePanel::PosePanel(Editor& editor, Actions& actions)
    : editor_(editor), bone_(plainText({}, "heading")), morphLayout_(new QVBoxLayout) {
    bone_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(6, 4, 6, 4);
    layout->setSpacing(4);
    layout->addWidget(bone_);
    layout->addLayout(makeFields());
    layout->addLayout(actionRow({actions["gizmo.reach"], actions["gizmo.curl"], actions["gizmo.both-sides"]}));
    layout->addLayout(actionRow({actions["pose.reset-bone"], actions["pose.reset-all-bones"]}));
    layout->addLayout(morphLayout_);
    layout->addStretch();
    setWidget(content);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    connect(&editor, &Editor::opened, this, &PosePanel::rebuildMorphs);
    connect(&editor, &Editor::shown, this, [this] { editor_.isInGesture() ? throttle_.request() : refresh(); });
}

QLayout* PosePanel::makeFields() {
    const std::array names{tr("Rotate"), tr("Move"), tr("Scale")};
    const std::array tips{tr("Degrees about the bone's own %1 axis"), tr("Along the bone's own %1 axis, in its units"),
                          tr("Along the bone's own %1 axis")};
    constexpr std::array<std::pair<double, double>, 3> kRanges{{{-360, 360}, {-1e6, 1e6}, {0.01, 100}}};
    auto* grid = new QGridLayout;
    grid->setSpacing(3);
    for (const Part part : {Rotate, Move, Scale}) {
        grid->addWidget(plainText(names[part]), part, 0);
        for (int axis = 0; axis < 3; ++axis) {
            const QChar letter('X' + axis);
            QDoubleSpinBox* field = spinBox(kRanges[part].first, kRanges[part].second, part == Rotate ? 1 : 3,
                                            tips[part].arg(letter), [this, part](double) { type(part); });
            field->setObjectName(QString("pose%1%2").arg(int(part)).arg(letter));
            field->setSingleStep(part == Rotate ? 5 : 0.01);
            field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            grid->addWidget(fields_[part][axis] = field, part, axis + 1);
            grid->setColumnStretch(axis + 1, 1);
        }
    }
    return grid;
}

void PosePanel::type(Part part) {
    const NodeId node = editor_.state().skeleton->bones[editor_.activeBone()].node;
    const glm::vec3 typed(fields_[part][0]->value(), fields_[part][1]->value(), fields_[part][2]->value());
    editor_.interrupt();
    Pose& pose = editor_.begin().pose;
    Transform offset = pose.offsetOf(node);
    if (part == Rotate) offset.rotation = rotationFromDegrees(typed);
    if (part == Move) offset.translation = typed;
    if (part == Scale) offset.scale = typed;
    pose.setOffset(node, offset);
    // What was typed stays as it was typed, though other angles give the same rotation.
    shown_ = {editor_.activeBone(), offset};
    editor_.commit(tr("Pose Bone"));
}

void PosePanel::rebuildMorphs() {
    for (const auto& [slider, first] : std::exchange(morphs_, {})) delete slider;
    shown_.reset();
    // The face, the teeth and the lashes each have their own "smile", and one slider moves them all.
    static const QRegularExpression kNamesakeNumber("#[0-9]+$");
    std::map<QString, ValueSlider*> sliders;
    const std::vector<MorphTarget>& morphs = editor_.state().surface().morphs;
    for (uint32_t index = 0; index < morphs.size(); ++index) {
        const QString name = qt(morphs[index].name).remove(kNamesakeNumber);
        ValueSlider*& slider = sliders[name];
        if (slider == nullptr) {
            slider = new ValueSlider(name, 0, 1, 10, 2, tr("The morph target %1").arg(name));
            morphs_.emplace_back(slider, index);
            morphLayout_->addWidget(slider);
            connect(slider, &ValueSlider::finished, this, [this] { editor_.commit(tr("Morph Target")); });
        }
        connect(slider, &ValueSlider::valueChanged, this, [this, index](double weight) {
            editor_.begin().pose.morphs[index] = float(weight);
            editor_.preview();
        });
    }
}

void PosePanel::refresh() {
    if (!editor_.isOpen()) return;
    for (const auto& [slider, morph] : morphs_) slider->show(editor_.document().evaluatedPose()->morphWeights()[morph]);
    setEnabled(editor_.hasBones());
    if (!editor_.hasBones()) return;
    const Bone& bone = editor_.state().skeleton->bones[editor_.activeBone()];
    const std::pair now(editor_.activeBone(), editor_.state().pose.offsetOf(bone.node));
    if (std::exchange(shown_, now) == now) return;
    bone_->setText(qt(bone.name));
    const std::array values{degreesOf(now.second.rotation), now.second.translation, now.second.scale};
    for (const Part part : {Rotate, Move, Scale}) {
        for (int axis = 0; axis < 3; ++axis) {
            showValue(fields_[part][axis], std::abs(values[part][axis]) < 5e-4f ? 0 : values[part][axis]);
        }
    }
}

}  // namespace sinew
