#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QToolBar>

#include "ui/actions/actions.h"
#include "ui/session/background_job.h"
#include "ui/widgets/frame_ruler.h"
#include "ui/widgets/throttle.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace sinew {

/// Chooses, plays and scrubs clips, and switches the bind pose on and off.
class Timeline final : public QToolBar {
    Q_OBJECT

public:
    Timeline(Editor& editor, Actions& actions);

private:
    void addCommands(Actions& actions);
    const Clip* currentClip() const;
    void chooseClip(int index);
    void goToFrame(double frame);
    void setPlaying(bool playing);
    void advance();
    void findWorstFrames(BackgroundJob::Pace pace, const std::function<void()>& then = {});
    void goToWorstFrame(int direction);
    void setBindPose(bool on);
    void refresh();

    Editor& editor_;
    QAction* play_ = nullptr;
    QComboBox* clips_;
    FrameRuler* slider_;
    QDoubleSpinBox* frame_;
    QLabel* seconds_;
    double speed_ = 1;
    std::optional<uint32_t> loopedClip_;
    BackgroundJob marking_;
    QTimer markingDelay_;
    std::shared_ptr<const std::vector<Clip>> listed_;
    QTimer timer_;
    Throttle throttle_{[this] { refresh(); }};
    QElapsedTimer clock_;
    /// What the bind pose gives way to when it is switched off.
    Pose beforeBind_;
};

}  // namespace sinew
