#pragma once

#include <QOpenGLWidget>

#include "ui/viewport/navigator.h"
#include "ui/widgets/throttle.h"

namespace sinew {

class Renderer;
class Viewport;

/// Shows the same weights in a pose and from a camera of its own. It is for watching: nothing is painted in it.
class SecondView final : public QOpenGLWidget {
    Q_OBJECT

public:
    SecondView(Editor& editor, Viewport& first);
    ~SecondView() override;

    /// Takes the first view's pose and camera.
    void takeOver();
    const Pose& pose() const { return pose_; }

protected:
    void initializeGL() override;
    void paintGL() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    View view() const;
    void swapPoses();
    void releaseRenderer();

    Editor& editor_;
    Viewport& first_;
    Navigator navigator_;
    Navigator::Motion motion_ = Navigator::Motion::None;
    QPointF last_;
    Pose pose_;
    std::shared_ptr<const EvaluatedPose> evaluated_;
    std::shared_ptr<const Rig> renderedRig_;
    std::unique_ptr<Renderer> renderer_;
    Throttle throttle_{[this] { update(); }};
};

}  // namespace sinew
