#include "ui/window/application.h"

#include <QApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QStandardPaths>
#include <QTimer>
#include <QTranslator>

#include "core/base/phrase.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"
#include "ui/window/main_window.h"
#include "ui/window/theme.h"

namespace sinew {
namespace {

bool hasOpenGl33() {
    QOpenGLContext context;
    return context.create() && !context.isOpenGLES() && context.format().version() >= qMakePair(3, 3);
}

}  // namespace

void prepareApplication() {
    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    format.setOption(QSurfaceFormat::ResetNotification);
    QSurfaceFormat::setDefaultFormat(format);
    useTranslator([](const char* english) { return translated(english).toStdString(); });
    QApplication::setOrganizationName("Sinew");
    QApplication::setApplicationName("Sinew");
    // A pen reports far more often than a frame can be drawn.
    QApplication::setAttribute(Qt::AA_CompressTabletEvents);
}

int runWindow(char* program, const std::string& file, bool sample, const char* version) {
#ifdef Q_OS_LINUX
    // Qt would abort.
    if (!std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                             [](const char* name) { return !qEnvironmentVariableIsEmpty(name); })) {
        throw Error("there is no display to open the window on. The subcommands work without one; see sinew --help.");
    }
#endif
    prepareApplication();
    int count = 1;
    QApplication application(count, &program);
    QApplication::setApplicationVersion(version);
    QApplication::setDesktopFileName("sinew");
    QTranslator translator;
    const QString translations = QStandardPaths::locate(QStandardPaths::GenericDataLocation, "sinew/translations",
                                                        QStandardPaths::LocateDirectory);
    if (translator.load(QLocale(), "sinew", "_", translations)) QApplication::installTranslator(&translator);
    applyTheme();
    if (!hasOpenGl33()) {
        const QString message =
            QApplication::translate("Sinew",
                                    "Sinew needs OpenGL 3.3, which this computer's graphics driver does not offer. "
                                    "Update the driver, or on Linux install Mesa. The command line works without it.");
        showError(nullptr, message);
        throw Error(message.toStdString());
    }

    MainWindow window;
    window.show();
    QTimer::singleShot(0, &window, [&] {
        if (window.files().offerRecovery()) return;
        if (sample) window.files().openSample();
        if (!file.empty()) window.files().open(qt(file));
    });
    return QApplication::exec();
}

}  // namespace sinew
