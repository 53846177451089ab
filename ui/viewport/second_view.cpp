#include "ui/viewport/second_view.h"

#include <QHBoxLayout>
#include <QPushButton>

#include "render/renderer.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/controls.h"

namespace sinew {

SecondView::SecondView(Editor& editor, Viewport& first) : editor_(editor), first_(first), navigator_(editor) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setUpdateBehavior(PartialUpdate);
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

SecondView::~SecondView() {
    if (context() != nullptr) context()->disconnect(this);
    releaseRenderer();
}

void SecondView::releaseRenderer() {
    makeCurrent();
    renderer_.reset();
    doneCurrent();
}

void SecondView::takeOver() {
    pose_ = editor_.state().pose;
    navigator_.camera = first_.camera();
    update();
}

void SecondView::swapPoses() {
    editor_.interrupt();
    pose_ = editor_.state().stillPossible(pose_);
    std::swap(editor_.begin().pose, pose_);
    editor_.commit(tr("Swap Poses"));
}

View SecondView::view() const {
    return navigator_.camera.view({std::max(width(), 1), std::max(height(), 1)}, float(devicePixelRatioF()),
                                  editor_.state().rig->bindBounds);
}

void SecondView::initializeGL() {
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &SecondView::releaseRenderer);
}

void SecondView::paintGL() {
    const State& state = editor_.state();
    if (!renderer_ || renderedRig_ != state.rig) {
        renderer_.reset();
        evaluated_.reset();
        renderedRig_ = state.rig;
        // The first view says why, if this fails.
        auto made = attempt("", [&] { return std::make_unique<Renderer>(state.rig); });
        if (!made) return;
        renderer_ = std::move(*made);
    }
    const Pose pose = state.stillPossible(pose_);
    if (!evaluated_ || !evaluated_->isOf(state.skeleton, state.rules, pose)) evaluated_ = state.evaluate(pose);
    DisplayOptions display = editor_.settings().display;
    display.bones = editor_.paintedBones();
    display.mask = editor_.chosenMask();
    renderer_->draw({state, evaluated_, editor_.document().opened(), display, view()}, {}, defaultFramebufferObject());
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
    Camera& camera = navigator_.camera;
    camera.zoom(std::pow(0.85f, float(event->angleDelta().y()) / 120),
                view().unproject({event->position().x(), event->position().y()}, camera.target),
                editor_.state().rig->bindBounds.diagonal());
    update();
}

}  // namespace sinew
