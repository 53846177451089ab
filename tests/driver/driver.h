#pragma once

#include <QTemporaryDir>

#include "ui/viewport/viewport.h"
#include "ui/window/main_window.h"

namespace sinew::testing {

/// Call before the QApplication is made. While it lives, settings and recovery files go to a folder of their own.
class Sandbox {
public:
    Sandbox();

private:
    QTemporaryDir folder_;
};

/// Works the real window as a rigger does: its events enter where the window system's do.
class Driver {
public:
    explicit Driver(QSize size = {1280, 760});

    /// Throws Error if the window refuses the file.
    void open(const Path& path);
    MainWindow& window() { return window_; }
    Editor& editor() { return window_.editor(); }
    Viewport& viewport() { return window_.viewport(); }
    const State& state() { return editor().state(); }

    /// In the viewport's logical pixels.
    glm::vec2 pixelOf(glm::vec3 world);
    glm::vec2 pixelOf(VertexId vertex) { return pixelOf(editor().surface().position(vertex)); }
    void press(glm::vec2 pixel, Qt::KeyboardModifiers modifiers = {}, Qt::MouseButton button = Qt::LeftButton);
    void move(glm::vec2 pixel, Qt::KeyboardModifiers modifiers = {});
    void release(glm::vec2 pixel, Qt::KeyboardModifiers modifiers = {}, Qt::MouseButton button = Qt::LeftButton);
    void drag(const std::vector<glm::vec2>& path, Qt::KeyboardModifiers modifiers = {},
              Qt::MouseButton button = Qt::LeftButton);
    void click(glm::vec2 pixel, Qt::KeyboardModifiers modifiers = {}, Qt::MouseButton button = Qt::LeftButton) {
        drag({pixel}, modifiers, button);
    }
    void doubleClick(glm::vec2 pixel);
    /// One report of a pen, with all the buttons that are down. It waits for settle(), as a window system's does.
    void queuePen(glm::vec2 pixel, Qt::MouseButtons buttons, float pressure = 1, bool eraser = false);
    void pen(glm::vec2 pixel, Qt::MouseButtons buttons, float pressure = 1, bool eraser = false);
    void penStroke(const std::vector<glm::vec2>& path, float pressure, bool eraser);

    /// In eighths of a degree, as Windows and X11 report both wheels and touchpads.
    void scroll(QPoint angle, Qt::KeyboardModifiers modifiers = {});
    /// So that the next event has nothing to do with the last.
    void pause() { timestamp_ += 10000; }

    /// `scanCode` is where the key lies on a PC keyboard.
    void keyAt(quint32 scanCode, int key, Qt::KeyboardModifiers modifiers = {});
    /// "Ctrl+Z".
    void keys(const QString& sequence);
    void type(const QString& text);
    /// At the widget's centre unless told.
    void click(QWidget* widget, QPoint place = {}, Qt::KeyboardModifiers modifiers = {});
    /// Clicks the button or checkbox with this text.
    void clickButton(const QString& text);
    /// As from its menu.
    void command(const QString& id);
    /// Through the search field of the bone tree.
    void chooseBone(const QString& name);
    void set(const std::function<void(ToolSettings&)>& change) { editor().changeSettings(change); }

    /// Runs `act` on the next modal dialog, once it is up.
    void onNextDialog(const std::function<void(QWidget&)>& act);
    /// Presses the button with this text in the next message box, whose text lastQuestion() then has.
    void answerNext(const QString& buttonText);
    const QString& lastQuestion() const { return lastQuestion_; }
    const QString& lastWarning() const { return lastWarning_; }

    /// Handles events until there are none, and so draws any frame that is due.
    static void settle();
    /// Throws Error if it does not come true within two minutes.
    static void waitUntil(const std::function<bool()>& condition);

    template <typename Widget>
    Widget* find(const QString& name = {}) {
        auto* found = window_.findChild<Widget*>(name);
        if (found == nullptr)
            throw Error("the window has no " + std::string(Widget::staticMetaObject.className()) + " " +
                        name.toStdString());
        return found;
    }

    /// Whether a mouse event waits for the edits that go on behind it.
    bool waitsForEdits = true;

private:
    void mouse(QEvent::Type type, QPointF inWindow, Qt::MouseButton button, Qt::KeyboardModifiers modifiers);
    QPointF inWindow(glm::vec2 pixel) { return viewport().mapTo(&window_, QPointF(pixel.x, pixel.y)); }

    MainWindow window_;
    Qt::MouseButtons buttons_;
    int timestamp_ = 0;
    QString lastQuestion_;
    QString lastWarning_;
};

}  // namespace sinew::testing
