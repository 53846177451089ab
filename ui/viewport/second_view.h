#pragma once

#include "ui/viewport/rig_view.h"
#include "ui/widgets/throttle.h"

namespace sinew {

class Viewport;

/// Shows the same weights in a pose and from a camera of its own. It is for watching: nothing is painted in it.
class SecondView final : public RigView {
    Q_OBJECT

public:
    SecondView(Editor& editor, Viewport& first);

    /// Takes the first view's pose and camera.
    void takeOver();
    const Pose& pose() const { return pose_; }

protected:
    void paintGL() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void swapPoses();

    Viewport& first_;
    Navigator::Motion motion_ = Navigator::Motion::None;
    QPointF last_;
    Pose pose_;
    std::shared_ptr<const EvaluatedPose> evaluated_;
    Throttle throttle_{[this] { update(); }};
};

}  // namespace sinew
