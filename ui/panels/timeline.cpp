#include "ui/panels/timeline.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>

#include "core/solve/posing/worst_frames.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"
#include "ui/window/theme.h"

namespace sinew {

Timeline::Timeline(Editor& editor, Actions& actions)
    : QToolBar(tr("Timeline")),
      editor_(editor),
      clips_(comboBox({}, tr("The clip to show"), [this](int index) { chooseClip(index); })),
      slider_(new FrameRuler),
      frame_(spinBox(0, 0, 0, tr("The frame"), [this](double frame) { goToFrame(frame); })),
      seconds_(plainText({}, "quiet")) {
    setObjectName("timeline");
    setIconSize({18, 18});
    clips_->setMinimumContentsLength(18);
    QComboBox* speeds = comboBox({"¼×", "½×", "1×", "2×"}, tr("How fast the clip plays"),
                                 [this](int index) { speed_ = std::ldexp(1.0, index - 2); });
    speeds->setObjectName("speed");
    speeds->setCurrentIndex(2);
    speeds->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    frame_->setFixedWidth(56);
    seconds_->setFixedWidth(fontMetrics().horizontalAdvance(" 000.00 s "));
    seconds_->setAlignment(Qt::AlignCenter);
    addCommands(actions);
    addWidget(clips_);
    addAction(play_);
    addWidget(speeds);
    addWidget(slider_);
    addWidget(frame_);
    addWidget(seconds_);
    addSeparator();
    for (const char* id : {"pose.bind", "gizmo.rotate", "gizmo.move", "gizmo.scale"}) addAction(actions[id]);

    timer_.setTimerType(Qt::PreciseTimer);
    connect(&timer_, &QTimer::timeout, this, &Timeline::advance);
    connect(slider_, &QSlider::valueChanged, this, &Timeline::goToFrame);
    connect(&editor, &Editor::gestureBegan, this, [this] { setPlaying(false); });
    connect(&editor, &Editor::interrupted, this, [this] { setPlaying(false); });
    connect(&editor, &Editor::poseBaseMoved, this, [this] { timer_.isActive() ? throttle_.request() : refresh(); });
    connect(&editor, &Editor::edited, this, &Timeline::refresh);
    connect(&editor, &Editor::opened, this, [this] {
        beforeBind_ = {};
        loopedClip_.reset();
    });
    markingDelay_.setSingleShot(true);
    markingDelay_.setInterval(500);
    connect(&markingDelay_, &QTimer::timeout, this, [this] { findWorstFrames(BackgroundJob::Pace::Idle); });
    connect(&editor, &Editor::edited, this, [this] {
        marking_.cancel();
        markingDelay_.start();
    });
    connect(&editor, &Editor::gestureBegan, this, [this] {
        marking_.cancel();
        markingDelay_.stop();
    });
}

void Timeline::addCommands(Actions& actions) {
    play_ = actions.addToggle(
        {"time.play", tr("Play"), tr("Play or pause the clip"), "Space", "play"}, [this] { return timer_.isActive(); },
        [this](bool on) { setPlaying(on); });
    actions.add({"time.previous", tr("Previous Frame"), tr("Go back one frame"), "Left"},
                [this] { goToFrame(frame_->value() - 1); });
    actions.add({"time.next", tr("Next Frame"), tr("Go on one frame"), "Right"},
                [this] { goToFrame(frame_->value() + 1); });
    actions.add({"time.previous-worst", tr("Previous Worst Frame"),
                 tr("Go back to a frame in which the selection deforms worst"), "Shift+Left"},
                [this] { goToWorstFrame(-1); });
    actions.add({"time.next-worst", tr("Next Worst Frame"), tr("Go on to a frame in which the selection deforms worst"),
                 "Shift+Right"},
                [this] { goToWorstFrame(1); });
    actions.addToggle(
        {"pose.bind", tr("Bind Pose"),
         tr("Show the pose that the mesh was bound in; switch it off to get your pose back"), "T"},
        [this] {
            return editor_.state().pose.base.kind == PoseBase::Kind::Bind && editor_.state().pose.offsets.empty();
        },
        [this](bool on) { setBindPose(on); });
}

const Clip* Timeline::currentClip() const {
    const State& state = editor_.state();
    return state.clips->empty() ? nullptr : &(*state.clips)[state.pose.base.clip];
}

void Timeline::chooseClip(int index) {
    const auto clip = uint32_t(index - 1);
    if (index == 0) setPlaying(false);
    editor_.setPoseBase(index == 0 ? PoseBase{}
                                   : PoseBase{PoseBase::Kind::Clip, clip, (*editor_.state().clips)[clip].startSeconds});
}

void Timeline::goToFrame(double frame) {
    const Clip* clip = currentClip();
    if (clip == nullptr) return;
    setPlaying(false);
    editor_.setPoseBase({PoseBase::Kind::Clip, editor_.state().pose.base.clip,
                         std::clamp(frame / clip->framesPerSecond, clip->startSeconds, clip->endSeconds)});
}

void Timeline::setPlaying(bool playing) {
    if (playing == timer_.isActive()) return;
    playing ? timer_.start(16) : timer_.stop();
    clock_.start();
    play_->setChecked(playing);
    play_->setIcon(icon(playing ? "pause" : "play"));
}

void Timeline::advance() {
    const Clip* clip = currentClip();
    if (clip == nullptr || clip->endSeconds <= clip->startSeconds) {
        setPlaying(false);
        editor_.warn(tr("This clip has no length. Choose another one."));
        return;
    }
    const PoseBase& base = editor_.state().pose.base;
    const auto secondsAt = [&](int frame) {
        return std::clamp(frame / clip->framesPerSecond, clip->startSeconds, clip->endSeconds);
    };
    const double start = secondsAt(slider_->loop().first);
    const double played = std::max(base.seconds - start, 0.0) + speed_ * double(clock_.restart()) / 1000;
    editor_.setPoseBase({PoseBase::Kind::Clip, base.clip,
                         start + std::fmod(played, std::max(secondsAt(slider_->loop().second) - start, 1e-6))});
}

void Timeline::findWorstFrames(BackgroundJob::Pace pace, const std::function<void()>& then) {
    markingDelay_.stop();
    if (currentClip() == nullptr) return;
    marking_.start(pace, [this, then, state = editor_.document().committed()](Progress& progress) {
        return [this, then, frames = worstFrames(state, state.pose.base.clip, progress)] {
            slider_->setMarks(frames);
            if (then) then();
        };
    });
}

void Timeline::goToWorstFrame(int direction) {
    const auto go = [this, direction] {
        std::vector<int> marks = slider_->marks();
        if (direction < 0) std::ranges::reverse(marks);
        const auto next =
            std::ranges::find_if(marks, [&](int frame) { return (frame - frame_->value()) * direction > 0; });
        marks.empty() ? editor_.warn(tr("This clip does not deform the selection."))
                      : goToFrame(next == marks.end() ? marks.front() : *next);
    };
    if (currentClip() == nullptr) {
        editor_.warn(tr("There is no clip. Pose > Add Range of Motion makes one."));
    } else {
        markingDelay_.isActive() || marking_.isRunning() ? findWorstFrames(BackgroundJob::Pace::Full, go) : go();
    }
}

void Timeline::setBindPose(bool on) {
    editor_.interrupt();
    Pose& pose = editor_.begin().pose;
    if (on) beforeBind_ = pose;
    pose = on ? Pose{.base = {PoseBase::Kind::Bind}, .skinning = pose.skinning}
              : editor_.state().stillPossible(beforeBind_);
    editor_.commit(tr("Bind Pose"));
}

void Timeline::refresh() {
    const State& state = editor_.state();
    if (std::exchange(listed_, state.clips) != state.clips) {
        loopedClip_.reset();
        clips_->clear();
        clips_->addItems(QStringList{tr("Pose in the file")} + qt(namesOf(*state.clips)));
    }
    const PoseBase& base = state.pose.base;
    if (std::exchange(loopedClip_, base.clip) != base.clip) {
        slider_->setLoop({});
        slider_->setMarks({});
        marking_.cancel();
        markingDelay_.start();
    }
    const bool inClip = base.kind == PoseBase::Kind::Clip;
    clips_->setPlaceholderText(state.pose.offsets.empty() ? tr("Bind pose") : tr("Bent from bind pose"));
    clips_->setCurrentIndex(inClip ? int(base.clip) + 1 : -int(base.kind == PoseBase::Kind::Bind));

    const Clip* clip = currentClip();
    const auto frameAt = [&](double seconds) {
        return int(std::clamp(std::round(seconds * clip->framesPerSecond), -1e9, 1e9));
    };
    const QSignalBlocker quietSlider(slider_);
    const QSignalBlocker quietFrame(frame_);
    slider_->setEnabled(clip != nullptr);
    frame_->setEnabled(clip != nullptr);
    slider_->setRange(clip == nullptr ? 0 : frameAt(clip->startSeconds),
                      clip == nullptr ? 0 : frameAt(clip->endSeconds));
    slider_->setValue(inClip ? frameAt(base.seconds) : slider_->minimum());
    if (frame_->minimum() != slider_->minimum() || frame_->maximum() != slider_->maximum())
        frame_->setRange(slider_->minimum(), slider_->maximum());
    frame_->setValue(slider_->value());
    seconds_->setText(inClip ? tr("%L1 s").arg(base.seconds, 0, 'f', 2) : QString());
}

}  // namespace sinew
