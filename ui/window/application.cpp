#include "ui/window/application.h"

#include <QApplication>
#include <QFileOpenEvent>
#include <QStandardPaths>
#include <QSurfaceFormat>
#include <QTimer>
#include <QTranslator>

#include "core/base/phrase.h"
#include "render/graphics_driver.h"
#include "ui/session/job.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"
#include "ui/window/main_window.h"
#include "ui/window/theme.h"

namespace sinew {
namespace {

/// Finder sends a file to the running program, and not as an argument.
class FinderOpens final : public QObject {
public:
    explicit FinderOpens(Files& files) : files_(files) { qApp->installEventFilter(this); }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::FileOpen) openWhenFree(static_cast<QFileOpenEvent*>(event)->file());
        return false;
    }

private:
    void openWhenFree(const QString& path) {
        QTimer::singleShot(50, this, [this, path] {
            isJobRunning() || QApplication::activeModalWidget() != nullptr ? openWhenFree(path)
                                                                           : void(files_.open(path));
        });
    }

    Files& files_;
};

void requireOpenGl33() {
    const GraphicsDriver driver = GraphicsDriver::find();
    if (driver.hasOpenGl33) return;
    const QString message =
        QApplication::translate(
            "Sinew",
            "Sinew needs OpenGL 3.3, and this computer offers %1. Install the driver from the graphics "
            "card's maker, or on Linux Mesa. The command line works without it.")
            .arg(driver.description.isEmpty() ? QApplication::translate("Sinew", "none") : driver.description);
    showError(nullptr, message);
    throw Error(message.toStdString());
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
    // Or a slow frame would cut the corners of a pen's stroke.
    QApplication::setAttribute(Qt::AA_CompressTabletEvents, false);
}

std::unique_ptr<QObject> opensFinderFiles(Files& files) { return std::make_unique<FinderOpens>(files); }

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
    requireOpenGl33();

    MainWindow window;
#ifdef Q_OS_MACOS
    const std::unique_ptr<QObject> finder = opensFinderFiles(window.files());
#endif
    window.show();
    QTimer::singleShot(0, &window, [&] {
        if (window.files().offerRecovery()) return;
        if (sample) window.files().openSample();
        if (!file.empty()) window.files().open(qt(file));
    });
    return QApplication::exec();
}

}  // namespace sinew
