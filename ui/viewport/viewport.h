#pragma once

#include "ui/viewport/gestures.h"
#include "ui/viewport/pen.h"
#include "ui/viewport/rig_view.h"
#include "ui/widgets/throttle.h"

class QLabel;

namespace sinew {

class Legend;
class Readout;

/// Shows the model, and turns Qt's mouse and pen events into Pointers for the gestures.
class Viewport final : public RigView {
    Q_OBJECT

public:
    explicit Viewport(Editor& editor);

    Gestures& gestures() { return gestures_; }
    /// Where the pointer last was over the viewport.
    Pointer pointer() const;

    void frameAll();
    void frameSelected();
    /// Orbits until the vertex faces the camera.
    void turnToward(VertexId vertex) { navigator_.turnToward(vertex); }
    /// From the character's own front.
    void lookFrom(float yawDegrees, float pitchDegrees);
    /// The camera travels with this bone as the timeline moves; kNone ends that.
    void follow(BoneId bone);
    bool isFollowing() const { return followed_ != kNone; }
    void setShowsOpened(bool opened);
    /// A menu of the bones at the pointer.
    void listBones();
    /// Gives a floating panel its place in the lower left corner.
    void addCornerPanel(QWidget* panel);

Q_SIGNALS:
    /// On the mesh, with no button down.
    void pointerRested();

protected:
    void initializeGL() override;
    void paintGL() override;
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { handle(event); }
    void mouseDoubleClickEvent(QMouseEvent* event) override { handle(event); }
    void mouseMoveEvent(QMouseEvent* event) override { handle(event); }
    void mouseReleaseEvent(QMouseEvent* event) override { handle(event); }
    void tabletEvent(QTabletEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;

private:
    void handle(QMouseEvent* event);
    void movePointer(const QSinglePointEvent& event, float pressure, bool eraser);
    void press(Qt::MouseButton button, Qt::KeyboardModifiers modifiers, bool again);
    void finishPointerEvent();
    void noteModifiers(Qt::KeyboardModifiers modifiers);
    void refresh();
    void keepUpWithFollowed(bool travels);
    void nameMissingTextures();
    void refreshReadout();
    void showNotice(const QString& text, bool isWarning);
    void placeNotice();
    Overlay overlayFor(const View& view);

    Gestures gestures_;
    Pen pen_;
    Pointer pointer_;
    std::optional<SurfaceHit> hit_;
    BoneId followed_ = kNone;
    glm::vec3 followedAt_{0};
    QTimer resting_;
    bool showsMaterials_ = false;
    bool pointerInside_ = false;
    bool needsFraming_ = false;
    bool showsOpened_ = false;
    Throttle readoutThrottle_{[this] { refreshReadout(); }};
    Legend* legend_;
    Readout* readout_;
    QLabel* notice_;
    QTimer* noticeTimer_;
};

}  // namespace sinew
