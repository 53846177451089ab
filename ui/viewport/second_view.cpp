#include "ui/viewport/second_view.h"

#include <QHBoxLayout>
#include <QPushButton>

#include "render/renderer.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/controls.h"

namespace sinew {

SecondView::SecondView(Editor& editor, Viewport& first) : RigView(editor), first_(first) {
    setMinimumWidth(220);
    setAccessibleName(tr("Second view"));
    auto* layout = new QHBoxLayout(this);
    layout->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    layout->addWidget(
        button(tr("Take Pose"), tr("Show the first view's pose here, from its camera"), [this] { takeOver(); }));
    layout->addWidget(button(tr("Swap"), tr("Exchange the two views' poses"), [this] { swapPoses(); }));
    connect(&editor, &Editor::shown, this, [this] {
        if (isVisible()) editor_.isInGesture() ? throttle_.request() : update();
    });
    connect(&editor, &Editor::opened, this, [this] {
        pose_ = {};
        hide();
    });
}

void SecondView::takeOver() {
    pose_ = editor_.state().pose;
    camera() = first_.camera();
    update();
}

void SecondView::swapPoses() {
    editor_.interrupt();
    pose_ = editor_.state().stillPossible(pose_);
    std::swap(editor_.begin().pose, pose_);
    editor_.commit(tr("Swap Poses"));
}

void SecondView::paintGL() {
    if (!hasRendererForRig()) evaluated_.reset();
    const State& state = editor_.state();
    const Pose pose = state.stillPossible(pose_);
    if (!evaluated_ || !evaluated_->isOf(state.skeleton, state.rules, pose)) evaluated_ = state.evaluate(pose);
    draw({state, evaluated_, editor_.document().opened(), displayOptions(), view()}, {});
}

void SecondView::mousePressEvent(QMouseEvent* event) {
    last_ = event->position();
    motion_ = navigator_.motionFor(event->button(), event->modifiers());
    if (motion_ == Navigator::Motion::None)
        motion_ = event->modifiers().testFlag(Qt::ShiftModifier) ? Navigator::Motion::Pan : Navigator::Motion::Orbit;
}

void SecondView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF step = event->position() - std::exchange(last_, event->position());
    navigator_.drag(motion_, {step.x(), step.y()}, view());
    update();
}

void SecondView::wheelEvent(QWheelEvent* event) {
    // Picking knows only the first view's pose.
    navigator_.scroll(*event, view(), false);
    update();
}

}  // namespace sinew
