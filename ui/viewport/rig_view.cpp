#include "ui/viewport/rig_view.h"

#include "render/renderer.h"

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
}

Result<> RigView::prepareRenderer() {
    if (hasRendererForRig()) return {};
    renderer_.reset();
    renderedRig_ = editor_.state().rig;
    return attempt("", [&] { renderer_ = std::make_unique<Renderer>(editor_.state().rig); });
}

DisplayOptions RigView::displayOptions() const {
    DisplayOptions display = editor_.settings().display;
    display.bones = editor_.paintedBones();
    display.mask = editor_.chosenMask();
    return display;
}

void RigView::releaseRenderer() {
    makeCurrent();
    renderer_.reset();
    doneCurrent();
}

}  // namespace sinew
