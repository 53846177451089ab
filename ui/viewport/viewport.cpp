#include "ui/viewport/viewport.h"

#include <QApplication>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QOpenGLFunctions>
#include <QSettings>
#include <QTimer>

#include "core/rig/bone_pairs.h"
#include "render/material_image.h"
#include "render/plane_overlay.h"
#include "render/renderer.h"
#include "render/skeleton_overlay.h"
#include "ui/session/job.h"
#include "ui/tools/pick_tools.h"
#include "ui/viewport/legend.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace sinew {
namespace {

constexpr int kMargin = 10;

void drawAxes(Overlay& overlay, const View& view) {
    constexpr std::array<glm::vec3, 3> kColours{{{0.9f, 0.35f, 0.38f}, {0.52f, 0.8f, 0.3f}, {0.35f, 0.58f, 0.95f}}};
    const glm::vec2 centre = view.sizePixels - 36.0f;
    std::array order{0, 1, 2};
    std::ranges::sort(order, {}, [&](int axis) { return view.worldToView[axis].z; });
    for (const int axis : order) {
        const glm::vec2 tip = centre + glm::vec2(view.worldToView[axis]) * glm::vec2(22, -22);
        overlay.line(centre, tip, 2, {kColours[axis], 0.9f});
        overlay.dot(tip, 3.5f, {kColours[axis], 1});
    }
}

/// The present state with the weights that the file was opened with.
State asOpened(const State& state, const State& opened) {
    State shown = state;
    shown.weights = opened.weights;
    if (shown.stack.active != kBaseLayer) shown.stack.canvas = opened.weights;
    if (!shown.stack.isFlat()) shown.stack.layers.front().weights = opened.weights;
    return shown;
}

}  // namespace

Viewport::Viewport(Editor& editor)
    : RigView(editor),
      gestures_(editor, navigator_),
      legend_(new Legend(editor, this)),
      readout_(new Readout(editor, this)),
      notice_(paragraph({}, "notice")),
      noticeTimer_(new QTimer(this)) {
    setMouseTracking(true);
    setTabletTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setCursor(Qt::CrossCursor);
    setMinimumSize(320, 240);
    setAccessibleName(tr("Viewport"));
    legend_->move(kMargin, kMargin);
    readout_->move(kMargin, legend_->geometry().bottom() + 6);
    notice_->setParent(this);
    notice_->setAttribute(Qt::WA_TransparentForMouseEvents);
    notice_->hide();
    noticeTimer_->setSingleShot(true);

    connect(noticeTimer_, &QTimer::timeout, notice_, &QWidget::hide);
    connect(&editor, &Editor::shown, this, &Viewport::refresh);
    connect(&editor, &Editor::poseBaseMoved, this, [this] { keepUpWithFollowed(true); });
    connect(&editor, &Editor::edited, this, [this] { keepUpWithFollowed(false); });
    connect(&editor, &Editor::settingsChanged, this, &Viewport::nameMissingTextures, Qt::QueuedConnection);
    resting_.setSingleShot(true);
    resting_.setInterval(300);
    connect(&resting_, &QTimer::timeout, this, [this] {
        if (hit_ && !gestures_.isBusy()) Q_EMIT pointerRested();
    });
    connect(&editor, &Editor::said, this, &Viewport::showNotice);
    connect(&gestures_, &Gestures::boneListRequested, this, &Viewport::listBones, Qt::QueuedConnection);
    connect(&editor, &Editor::opened, this, [this] {
        hit_.reset();
        followed_ = kNone;
        showsMaterials_ = false;
        navigator_.camera = {};
        lookFrom(0, 4);
        frameAll();
        needsFraming_ = true;
        notice_->hide();
    });
}

Pointer Viewport::pointer() const {
    Pointer now = pointer_;
    now.view = view();
    if (!pointerInside_) now.pixel = sizePixels() / 2.0f;
    return now;
}

void Viewport::frameAll() {
    navigator_.frameAll(sizePixels());
    update();
}

void Viewport::frameSelected() {
    navigator_.frameSelected(sizePixels());
    needsFraming_ = false;
    update();
}

void Viewport::lookFrom(float yawDegrees, float pitchDegrees) {
    camera().yawDegrees = std::remainder(yawDegrees + facingDegrees(*editor_.state().skeleton), 360.0f);
    camera().pitchDegrees = pitchDegrees;
    update();
}

void Viewport::follow(BoneId bone) {
    followed_ = bone;
    keepUpWithFollowed(false);
}

void Viewport::keepUpWithFollowed(bool travels) {
    if (followed_ >= editor_.state().skeleton->bones.size()) followed_ = kNone;
    if (followed_ == kNone) return;
    const glm::vec3 now = editor_.document().evaluatedPose()->head(followed_);
    const glm::vec3 was = std::exchange(followedAt_, now);
    if (travels) camera().target += now - was;
    needsFraming_ = false;
}

void Viewport::nameMissingTextures() {
    const bool shows = editor_.isOpen() && editor_.settings().display.shading == Shading::Material;
    if (std::exchange(showsMaterials_, shows) || !shows) return;
    if (const QStringList names = qt(missingTextures(*editor_.state().rig)); !names.isEmpty())
        editor_.warn(
            tr("These textures were not found, or cannot be shown: %1. Put them beside the model, and open it again.")
                .arg(names.join(", ")));
}

void Viewport::setShowsOpened(bool opened) {
    showsOpened_ = opened;
    legend_->setShowsOpened(opened);
    update();
}

void Viewport::addCornerPanel(QWidget* panel) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(kMargin, kMargin, kMargin, kMargin);
    grid->setSizeConstraint(QLayout::SetNoConstraint);
    grid->addWidget(panel, 0, 0, Qt::AlignLeft | Qt::AlignBottom);
}

void Viewport::listBones() {
    const Pointer at = pointer();
    Row bones = bonesOfSurfaceAt(editor_, at);
    for (const BoneId bone : bonesAt(*editor_.document().evaluatedPose(), at.view.projection(), at.pixel)) {
        if (weightIn(bones, bone) == 0) bones.push_back({bone, 0});
    }
    if (bones.empty()) return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const Influence& entry : bones) {
        const QString share = entry.weight > 0 ? "\t" + weightText(entry.weight) : QString();
        menu->addAction(plainLabel(qt(editor_.state().skeleton->bones[entry.bone].name)) + share, this,
                        [this, bone = entry.bone] {
                            QApplication::keyboardModifiers() == Qt::ShiftModifier ? editor_.extendChoice(bone)
                                                                                   : editor_.choose({bone});
                        });
    }
    menu->popup(mapToGlobal(QPoint(int(at.pixel.x), int(at.pixel.y))));
}

void Viewport::showNotice(const QString& text, bool isWarning) {
    if (!isWarning) {
        notice_->hide();
        return;
    }
    notice_->setText(text);
    notice_->show();
    placeNotice();
    noticeTimer_->start(4000 + 50 * int(text.size()));
}

void Viewport::placeNotice() {
    const int left = legend_->geometry().right() + kMargin;
    const int wanted = std::clamp(fontMetrics().size(0, notice_->text()).width() + 30, 100,
                                  std::clamp(width() - left - kMargin, 100, 560));
    notice_->setGeometry(std::max(left, (width() - wanted) / 2), kMargin, wanted, notice_->heightForWidth(wanted));
}

void Viewport::initializeGL() {
    RigView::initializeGL();
    const QByteArray name(reinterpret_cast<const char*>(context()->functions()->glGetString(GL_RENDERER)));
    // Multisampling is next to free on a GPU, and costs a software renderer most of its speed.
    const bool software = name.contains("llvmpipe") || name.contains("softpipe") || name.contains("NOOP");
    if (!QSettings().contains("view/smoothEdges") && !software) {
        QTimer::singleShot(0, this, [this] {
            editor_.changeSettings([](ToolSettings& settings) { settings.display.smoothEdges = true; });
        });
    }
}

Overlay Viewport::overlayFor(const View& view) {
    const Pointer now = pointer();
    const bool hovers = pointerInside_ && !gestures_.isNavigating();
    Overlay overlay;
    if (editor_.settings().showSkeleton) {
        const bool picks = hovers && editor_.settings().tool == ToolKind::PickBone && !gestures_.isBusy() &&
                           !gestures_.gizmo().handleAt(now);
        drawSkeleton(overlay, *editor_.document().evaluatedPose(), editor_.state().rules, editor_.idleBones(),
                     view.projection(), editor_.chosenBones(), picks ? boneAt(editor_, now) : kNone);
    }
    if (const std::optional<MirrorAxis> axis = editor_.mirrorToDraw())
        drawMirrorPlanes(overlay, editor_.state(), *editor_.document().evaluatedPose(), view.projection(), *axis);
    gestures_.draw(overlay, view, pointerInside_ ? &now : nullptr, hit_);
    drawAxes(overlay, view);
    return overlay;
}

void Viewport::paintGL() {
    if (!editor_.isOpen()) return;
    const State& state = editor_.state();
    DisplayOptions display = displayOptions();
    display.vertices = editor_.settings().selects();
    const View now = view();
    const State& opened = editor_.document().opened();
    const std::optional<State> earlier = showsOpened_ ? std::optional(asOpened(state, opened)) : std::nullopt;
    draw({earlier ? *earlier : state, editor_.document().evaluatedPose(), opened, display, now}, overlayFor(now));
}

void Viewport::refresh() {
    if (!editor_.isOpen()) return;
    // Picking skins the mesh on the CPU, which a pose that is still moving should not wait for.
    const bool picks = pointerInside_ && !gestures_.isNavigating() && editor_.hasSurfaceForPose();
    hit_ = picks ? editor_.pick(pointer().ray()) : std::nullopt;
    editor_.isInGesture() ? readoutThrottle_.request() : refreshReadout();
    update();
}

void Viewport::refreshReadout() {
    readout_->showVertex(hit_ ? hit_->instance : InstanceId(0), hit_ ? editor_.surface().nearestVertex(*hit_) : kNone);
}

void Viewport::noteModifiers(Qt::KeyboardModifiers modifiers) {
    pointer_.shift = modifiers.testFlag(Qt::ShiftModifier);
    pointer_.control = modifiers.testFlag(Qt::ControlModifier);
}

void Viewport::movePointer(const QSinglePointEvent& event, float pressure, bool eraser) {
    pointerInside_ = true;
    pointer_.pixel = {event.position().x(), event.position().y()};
    pointer_.pressure = pressure;
    pointer_.eraser = eraser;
    noteModifiers(event.modifiers());
}

void Viewport::press(Qt::MouseButton button, Qt::KeyboardModifiers modifiers, bool again) {
    needsFraming_ = false;
    setFocus(Qt::MouseFocusReason);
    gestures_.press(pointer(), button, modifiers, again);
}

void Viewport::finishPointerEvent() {
    if (!gestures_.isBusy()) {
        editor_.surface();
        resting_.start();
    }
    refresh();
}

void Viewport::handle(QMouseEvent* event) {
    // Qt makes mouse events of the pen's that tabletEvent() has left to a dialog or a menu.
    using enum QInputDevice::DeviceType;
    if (!editor_.isOpen() || (Stylus | Airbrush | Puck).testAnyFlag(event->deviceType())) return;
    movePointer(*event, 1, false);
    const bool again = event->type() == QEvent::MouseButtonDblClick;
    if (event->isBeginEvent() || again) {
        press(event->button(), event->modifiers(), again);
    } else if (event->isEndEvent()) {
        gestures_.release(pointer(), event->button());
    } else {
        gestures_.move(pointer());
    }
    finishPointerEvent();
}

void Viewport::tabletEvent(QTabletEvent* event) {
    // Qt keeps the mouse from a window that is blocked, but not the pen.
    const bool isBlocked = !editor_.isOpen() || isJobRunning() || QApplication::activeModalWidget() != nullptr ||
                           QApplication::activePopupWidget() != nullptr;
    const Pen::Change change = pen_.follow(*event, isBlocked);
    // One that is not accepted comes again as a mouse event, which is what closes a menu.
    event->setAccepted(!change.isElsewhere);
    if (change.isElsewhere) {
        gestures_.cancel();
        return;
    }
    movePointer(*event, editor_.settings().shapedPressure(float(event->pressure())),
                event->pointerType() == QPointingDevice::PointerType::Eraser);
    if (change.pressed != Qt::NoButton) press(change.pressed, event->modifiers(), change.again);
    for (const Qt::MouseButton button : {Qt::LeftButton, Qt::RightButton, Qt::MiddleButton}) {
        if (change.released.testFlag(button)) gestures_.release(pointer(), button);
    }
    if (change.pressed == Qt::NoButton && !change.released) gestures_.move(pointer());
    finishPointerEvent();
}

void Viewport::wheelEvent(QWheelEvent* event) {
    if (!editor_.isOpen() || gestures_.isBusy()) return;
    needsFraming_ = false;
    navigator_.scroll(*event, view(), true);
    refresh();
}

void Viewport::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) gestures_.cancel();
    if (event->key() == Qt::Key_Shift || event->key() == Qt::Key_Control)
        noteModifiers(QApplication::queryKeyboardModifiers());
    refresh();
    RigView::keyPressEvent(event);
}

void Viewport::keyReleaseEvent(QKeyEvent* event) {
    if (event->isAutoRepeat()) return;
    if (event->key() == Qt::Key_Shift || event->key() == Qt::Key_Control) {
        noteModifiers(QApplication::queryKeyboardModifiers());
    } else {
        gestures_.keyReleased();
    }
    refresh();
}

bool Viewport::event(QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::FocusOut || type == QEvent::WindowDeactivate) gestures_.cancel();
    if (type == QEvent::Leave && !gestures_.isBusy()) {
        pointerInside_ = false;
        refresh();
    }
    // The window's layout settles after a model opens; the picture follows until the rigger takes over.
    if (type == QEvent::Resize && needsFraming_) navigator_.frameAll(sizePixels());
    if (type == QEvent::Resize) placeNotice();
    if (type == QEvent::NativeGesture && editor_.isOpen()) {
        const auto* pinch = static_cast<QNativeGestureEvent*>(event);
        if (pinch->gestureType() == Qt::ZoomNativeGesture)
            navigator_.zoomAt({pinch->position().x(), pinch->position().y()}, float(pinch->value()) * 6, view());
        refresh();
    }
    return RigView::event(event);
}

}  // namespace sinew
