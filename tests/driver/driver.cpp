#include "tests/driver/driver.h"

#include <qpa/qwindowsysteminterface.h>

#include <QAbstractButton>
#include <QApplication>
#include <QLineEdit>
#include <QMessageBox>
#include <QSettings>
#include <QStandardPaths>
#include <QTest>

#include "ui/widgets/text.h"
#include "ui/window/application.h"

namespace sinew::testing {
namespace {

QAbstractButton* buttonIn(const QWidget& parent, const QString& text) {
    for (QAbstractButton* button : parent.findChildren<QAbstractButton*>()) {
        if (button->text() == text && !button->visibleRegion().isEmpty()) return button;
    }
    throw Error("no button shows the text " + text.toStdString());
}

}  // namespace

Sandbox::Sandbox() {
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(name, folder_.path().toUtf8());
    // Windows and macOS heed none of those.
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, folder_.path());
    if (QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) != folder_.path())
        QStandardPaths::setTestModeEnabled(true);
    prepareApplication();
}

Driver::Driver(QSize size) {
    QObject::connect(&editor(), &Editor::said, &window_,
                     [this](const QString& text, bool isWarning) { lastWarning_ = isWarning ? text : QString(); });
    window_.setGeometry({{0, 0}, size});
    window_.show();
    if (!QTest::qWaitForWindowExposed(&window_, 60000)) throw Error("the window did not appear");
}

void Driver::open(const Path& path) {
    if (!window_.files().open(qtPath(path))) throw Error("the window did not open " + utf8Of(path));
    waitUntil([&] { return viewport().renderer() != nullptr; });
    settle();
}

void Driver::settle() {
    for (int turn = 0; turn < 2; ++turn) QApplication::processEvents();
}

void Driver::waitUntil(const std::function<bool()>& condition) {
    if (!QTest::qWaitFor(condition, 120000)) throw Error("what was waited for did not happen");
}

glm::vec2 Driver::pixelOf(glm::vec3 world) { return viewport().view().projection().toScreen(world).value(); }

void Driver::mouse(QEvent::Type type, QPointF inWindow, Qt::MouseButton button, Qt::KeyboardModifiers modifiers) {
    buttons_.setFlag(button, type == QEvent::MouseButtonPress);
    QWindow* handle = window_.windowHandle();
    // QTest's own mouse functions round to whole pixels.
    qt_handleMouseEvent(handle, inWindow, handle->mapToGlobal(inWindow), buttons_, button, type, modifiers,
                        ++timestamp_);
    settle();
    if (!waitsForEdits || !editor().isCatchingUp()) return;
    while (editor().isCatchingUp()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    settle();
}

void Driver::press(glm::vec2 pixel, Qt::KeyboardModifiers modifiers, Qt::MouseButton button) {
    move(pixel, modifiers);
    pause();
    mouse(QEvent::MouseButtonPress, inWindow(pixel), button, modifiers);
}

void Driver::move(glm::vec2 pixel, Qt::KeyboardModifiers modifiers) {
    mouse(QEvent::MouseMove, inWindow(pixel), Qt::NoButton, modifiers);
}

void Driver::release(glm::vec2 pixel, Qt::KeyboardModifiers modifiers, Qt::MouseButton button) {
    mouse(QEvent::MouseButtonRelease, inWindow(pixel), button, modifiers);
}

void Driver::drag(const std::vector<glm::vec2>& path, Qt::KeyboardModifiers modifiers, Qt::MouseButton button) {
    press(path.front(), modifiers, button);
    for (const glm::vec2& pixel : std::span(path).subspan(1)) move(pixel, modifiers);
    release(path.back(), modifiers, button);
}

void Driver::doubleClick(glm::vec2 pixel) {
    click(pixel);
    mouse(QEvent::MouseButtonPress, inWindow(pixel), Qt::LeftButton, {});
    release(pixel);
}

void Driver::queuePen(glm::vec2 pixel, Qt::MouseButtons buttons, float pressure, bool eraser) {
    static const auto kDeviceOf = [](QPointingDevice::PointerType end) {
        return new QPointingDevice("pen", int(end), QInputDevice::DeviceType::Stylus, end,
                                   QInputDevice::Capability::Position | QInputDevice::Capability::Pressure, 1, 3, {},
                                   QPointingDeviceUniqueId::fromNumericId(int(end)), qApp);
    };
    static const std::array kEnds{kDeviceOf(QPointingDevice::PointerType::Pen),
                                  kDeviceOf(QPointingDevice::PointerType::Eraser)};
    QWindow* handle = window_.windowHandle();
    const qreal scale = handle->devicePixelRatio();
    QWindowSystemInterface::handleTabletEvent(handle, ++timestamp_, kEnds[eraser ? 1 : 0], inWindow(pixel) * scale,
                                              handle->mapToGlobal(inWindow(pixel)) * scale, buttons,
                                              buttons.testFlag(Qt::LeftButton) ? pressure : 0, 0, 0, 0, 0, 0);
}

void Driver::pen(glm::vec2 pixel, Qt::MouseButtons buttons, float pressure, bool eraser) {
    queuePen(pixel, buttons, pressure, eraser);
    settle();
}

void Driver::penStroke(const std::vector<glm::vec2>& path, float pressure, bool eraser) {
    pause();
    pen(path.front(), {}, 0, eraser);
    for (const glm::vec2& pixel : path) pen(pixel, Qt::LeftButton, pressure, eraser);
    pen(path.back(), {}, 0, eraser);
}

void Driver::scroll(QPoint angle, Qt::KeyboardModifiers modifiers) {
    QWindow* handle = window_.windowHandle();
    const QPointF at = viewport().mapTo(&window_, viewport().rect().center());
    const qreal scale = handle->devicePixelRatio();
    QWindowSystemInterface::handleWheelEvent(handle, ++timestamp_, at * scale, handle->mapToGlobal(at) * scale, {},
                                             angle, modifiers);
    settle();
}

void Driver::keyAt(quint32 scanCode, int key, Qt::KeyboardModifiers modifiers) {
    keys({});
    const quint32 native = scanCode + (QApplication::platformName() == "xcb" ? 8 : 0);
    for (const QEvent::Type type : {QEvent::KeyPress, QEvent::KeyRelease})
        QWindowSystemInterface::handleExtendedKeyEvent(window_.windowHandle(), type, key, modifiers, native, 0, 0);
    settle();
}

void Driver::keys(const QString& sequence) {
    // With no window manager, nothing gives the focus back after a dialog.
    if (!window_.isActiveWindow()) window_.activateWindow();
    waitUntil([&] { return window_.isActiveWindow(); });
    QTest::keySequence(window_.windowHandle(), QKeySequence(sequence));
    settle();
}

void Driver::type(const QString& text) {
    for (const QChar letter : text) QTest::keyClick(window_.windowHandle(), letter.toLatin1());
    settle();
}

void Driver::click(QWidget* widget, QPoint place, Qt::KeyboardModifiers modifiers) {
    const QPointF at = widget->mapTo(&window_, place.isNull() ? widget->rect().center() : place);
    mouse(QEvent::MouseMove, at, Qt::NoButton, modifiers);
    pause();
    mouse(QEvent::MouseButtonPress, at, Qt::LeftButton, modifiers);
    mouse(QEvent::MouseButtonRelease, at, Qt::LeftButton, modifiers);
}

void Driver::clickButton(const QString& text) {
    QAbstractButton* button = buttonIn(window_, text);
    click(button, {8, button->height() / 2});
}

void Driver::command(const QString& id) {
    window_.commands()[id]->trigger();
    settle();
}

void Driver::chooseBone(const QString& name) {
    viewport().setFocus();
    keys("/");
    type(name);
    keys("Return");

    if (qt(state().skeleton->bones[editor().activeBone()].name) != name)
        throw Error("the search did not choose " + name.toStdString());
}

void Driver::onNextDialog(const std::function<void(QWidget&)>& act) {
    auto* timer = new QTimer(&window_);
    QObject::connect(timer, &QTimer::timeout, timer, [timer, act] {
        QWidget* dialog = QApplication::activeModalWidget();
        if (dialog == nullptr || dialog->objectName() == "progress" || dialog->visibleRegion().isEmpty()) return;
        timer->stop();
        act(*dialog);
    });
    timer->start(5);
}

void Driver::answerNext(const QString& buttonText) {
    onNextDialog([this, buttonText](QWidget& dialog) {
        lastQuestion_ = dynamic_cast<QMessageBox&>(dialog).text();
        buttonIn(dialog, buttonText)->click();
    });
}

}  // namespace sinew::testing
