#include "ui/viewport/rig_view.h"

#include <QOpenGLContext>
#include <QTimer>

#include "render/renderer.h"
#include "ui/widgets/text.h"

namespace sinew {

RigView::RigView(Editor& editor) : editor_(editor), navigator_(editor) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setUpdateBehavior(PartialUpdate);  // Every frame covers it all, so Qt need not clear it.
}

RigView::~RigView() {
    if (context() != nullptr) context()->disconnect(this);
    releaseRenderer();
}

View RigView::view() const {
    return navigator_.camera.view(sizePixels(), float(devicePixelRatioF()), editor_.state().rig->bindBounds);
}

void RigView::initializeGL() {
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &RigView::releaseRenderer);
    window()->installEventFilter(this);
    isLost_ = false;
}

bool RigView::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::UpdateRequest) replaceContextIfLost();
    return false;
}

void RigView::replaceContextIfLost() {
    if (isLost_ || !isValid()) return;
    makeCurrent();
    isLost_ = !isContextCurrent();
    // Qt 6.4 never replaces the window's own context, which is lost with ours. A window that has been another's child
    // gets a new one, and so do its views.
    if (isLost_)
        QTimer::singleShot(0, this, [this, whole = window()] {
            if (!isLost_) return;
            const QByteArray geometry = whole->saveGeometry();
            const Qt::WindowFlags flags = whole->windowFlags();
            QWidget holder;
            whole->setParent(&holder);
            whole->setParent(nullptr, flags);
            whole->restoreGeometry(geometry);
            whole->show();
        });
}

bool RigView::isContextCurrent() const { return context()->isValid() && QOpenGLContext::currentContext() == context(); }

void RigView::draw(const Frame& frame, const Overlay& overlay) {
    const bool isNewRig = renderedRig_.lock() != frame.state.rig;
    if (!isContextCurrent() || (!isNewRig && !renderer_)) return;
    const Result<GLenum> drawn = attempt("", [&] {
        if (isNewRig) {
            renderer_.reset();
            renderedRig_ = frame.state.rig;
            renderer_ = std::make_unique<Renderer>(frame.state.rig);
        }
        return renderer_->draw(frame, overlay, defaultFramebufferObject());
    });
    if (!drawn) {
        renderer_.reset();
        Q_EMIT failed(qt(drawn.error()));
    } else if (*drawn != GL_NO_ERROR && !std::exchange(hasWarned_, true)) {
        const QString text =
            tr("The graphics driver reported error 0x%1, so the picture may be wrong. Your weights are "
               "not affected. Help > About names the driver, for a bug report.")
                .arg(*drawn, 0, 16);
        QMetaObject::invokeMethod(this, [this, text] { editor_.warn(text); }, Qt::QueuedConnection);
    }
}

DisplayOptions RigView::displayOptions() const {
    DisplayOptions display = editor_.settings().display;
    display.bones = editor_.paintedBones();
    display.mask = editor_.chosenMask();
    return display;
}

void RigView::releaseRenderer() {
    makeCurrent();
    // With no context to call, its objects cannot be deleted. They have gone with the context.
    if (renderer_ && !isContextCurrent()) std::ignore = renderer_.release();
    renderer_.reset();
    renderedRig_.reset();
    doneCurrent();
}

}  // namespace sinew
