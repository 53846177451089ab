#include "render/graphics_driver.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>

namespace sinew {

GraphicsDriver GraphicsDriver::find() {
    // A driver that is too old may refuse Sinew's format, and then gives its name only for a plain one.
    for (const QSurfaceFormat& format : {QSurfaceFormat::defaultFormat(), QSurfaceFormat()}) {
        QOffscreenSurface surface;
        surface.setFormat(format);
        surface.create();
        QOpenGLContext context;
        context.setFormat(format);
        if (!context.create() || !context.makeCurrent(&surface)) continue;
        const auto text = [&](GLenum name) {
            return QString(reinterpret_cast<const char*>(context.functions()->glGetString(name)));
        };
        return {text(GL_VENDOR) + ", " + text(GL_RENDERER) + ", OpenGL " + text(GL_VERSION),
                !context.isOpenGLES() && context.format().version() >= qMakePair(3, 3)};
    }
    return {};
}

}  // namespace sinew
