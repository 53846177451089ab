#include "ui/viewport/rig_view.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QTimer>

#include "render/renderer.h"
#include "ui/widgets/text.h"

namespace sinew {
namespace {

/// Qt 6.4 crashes if no context is current when a view gives up its own.
class SpareContext final : public QObject {
public:
    SpareContext() {
        surface_.create();
        context_.create();
    }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::WindowChangeInternal) context_.makeCurrent(&surface_);
        return false;
    }

private:
    QOffscreenSurface surface_;
    QOpenGLContext context_;
};

/// Qt 6.4 never replaces a window's lost context. One that has been another's child gets a new one, as do its views.
void renewContextsOf(QWidget& window) {
    SpareContext spare;
    for (RigView* view : window.findChildren<RigView*>()) view->installEventFilter(&spare);
    const QByteArray geometry = window.saveGeometry();
    const Qt::WindowFlags flags = window.windowFlags();
    QWidget holder;
    window.setParent(&holder);
    window.setParent(nullptr, flags);
    window.restoreGeometry(geometry);
    window.show();
}

}  // namespace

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
    if (!isLost_) return;
    QTimer::singleShot(0, this, [this] {
        if (isLost_) renewContextsOf(*window());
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
