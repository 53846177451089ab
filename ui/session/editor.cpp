#include "ui/session/editor.h"

#include "core/session/table.h"
#include "core/state/summary.h"
#include "core/storage/staged_file.h"
#include "ui/session/bone_listing.h"
#include "ui/session/job.h"
#include "ui/widgets/text.h"

namespace sinew {

void Editor::open(std::unique_ptr<Session> session) {
    interrupt();
    session->document().show(session->state().assembly->firstLooks());
    chosen_.assign(session->state().rules.bones.empty() ? 0 : 1, trunkBone(session->state()));
    mask_ = kNone;
    maskCount_ = session->state().masks.size();
    // Listeners may still point into the old session until they hear of the new one.
    const auto old = std::exchange(session_, std::move(session));
    counter_ = {};
    usage_.clear();
    idle_.assign(state().rules.bones.size(), false);
    Q_EMIT opened();
    changeSettings([](ToolSettings& settings) {
        settings.tool = ToolKind::Paint;
        settings.brush.type = &brushNamed("draw");
        settings.brush.symmetry = Symmetry::Off;
        settings.gizmo = GizmoMode::Off;
    });
    settle();
    Q_EMIT chosenChanged();
}

std::optional<SurfaceHit> Editor::pick(const Ray& ray) {
    return surface().raycast(ray, [&](const Triangle& triangle) { return state().selection.shows(triangle); });
}

std::vector<BoneId> Editor::paintedBones() const {
    return settings_.multiPaint || chosen_.empty() ? chosen_ : std::vector{activeBone()};
}

void Editor::choose(std::vector<BoneId> bones) {
    if (bones.empty() || (bones == chosen_ && mask_ == kNone)) return;
    interrupt();
    mask_ = kNone;
    chosen_ = std::move(bones);
    Q_EMIT chosenChanged();
    Q_EMIT shown();
}

Channels Editor::chosenChannels() const {
    return mask_ != kNone ? Channels{mask_} : Channels(std::from_range, chosen_);
}

Channels Editor::paintedChannels() const {
    return mask_ != kNone ? Channels{mask_} : Channels(std::from_range, paintedBones());
}

void Editor::chooseMask(MaskId mask) {
    interrupt();
    mask_ = mask;
    Q_EMIT chosenChanged();
    Q_EMIT shown();
}

void Editor::extendChoice(BoneId bone) {
    std::vector<BoneId> bones = chosen_;
    std::erase(bones, bone);
    if (bone != activeBone()) bones.insert(bones.begin(), bone);
    choose(std::move(bones));
}

void Editor::changeSettings(const std::function<void(ToolSettings&)>& change) {
    const Symmetry symmetry = settings_.brush.symmetry;
    change(settings_);
    if (settings_.brush.symmetry != symmetry) prepareSymmetry();
    Q_EMIT settingsChanged();
    Q_EMIT shown();
}

void Editor::prepareSymmetry() {
    if (!isOpen() || settings_.brush.symmetry == Symmetry::Off) return;
    // Now, so that the first stroke does not stall on it.
    const auto axis = MirrorAxis(int(settings_.brush.symmetry) - 1);
    runWithProgress(tr("Matching the two sides"),
                    [assembly = state().assembly, axis](Progress&) { assembly->mirror(axis).findAll(); });
}

std::optional<MirrorAxis> Editor::mirrorToDraw() const {
    if (canAmend() && lastStep_.name == "mirror")
        return Arguments(operationNamed("mirror").parameters, lastStep_).choice<MirrorAxis>("axis");
    if (settings_.brush.symmetry != Symmetry::Off) return MirrorAxis(int(settings_.brush.symmetry) - 1);
    return settings_.showMirrorPlane ? std::optional(MirrorAxis::Own) : std::nullopt;
}

State& Editor::begin() {
    if (!std::exchange(inGesture_, true)) Q_EMIT gestureBegan();
    return document().draft();
}

void Editor::commit(const QString& label, Journal::Steps steps) {
    frozen_ = nullptr;
    inGesture_ = false;
    sharing_ = notesOnSharedWeights(document().committed(), state());
    document().commit(label.toStdString(), std::move(steps));
    settle();
}

void Editor::cancel() {
    frozen_ = nullptr;
    if (!std::exchange(inGesture_, false)) return;
    document().revert();
    Q_EMIT shown();
}

void Editor::interrupt() {
    Q_EMIT interrupted();
    cancel();
}

QString Editor::shortName(Channel channel) const {
    const QString name = qt(state().nameOf(channel));
    return name.mid(name.startsWith(prefix_) && name != prefix_ ? prefix_.size() : 0);
}

void Editor::countBones() {
    const State& committed = document().committed();
    usage_.assign_range(counter_.of(committed.weights, committed.rules.bones.size()));
    const bool changed = std::exchange(idle_, sinew::idleBones(*committed.skeleton, usage_)) != idle_;
    QMetaObject::invokeMethod(
        this,
        [this, changed] {
            Q_EMIT bonesCounted();
            if (changed) Q_EMIT shown();
        },
        Qt::QueuedConnection);
}

void Editor::prepareClusters() {
    if (std::exchange(clustered_, state().topology).lock() == state().topology) return;
    // So that the first wide dab does not stall on them.
    clustering_.start(BackgroundJob::Pace::Idle, [rig = state().rig, topology = state().topology](Progress&) {
        topology->clusters(rig->surface);
        return nullptr;
    });
}

void Editor::settle() {
    prepareClusters();
    const size_t bones = state().skeleton->bones.size();
    const size_t masks = state().masks.size();
    const Channels before = chosenChannels();
    // A mask that has just been added is there to be painted.
    if (masks != maskCount_) mask_ = masks > maskCount_ ? masks - 1 : kNone;
    maskCount_ = masks;
    std::erase_if(chosen_, [&](BoneId bone) { return bone >= bones; });
    if (chosen_.empty() && bones > 0) chosen_ = {trunkBone(state())};
    if (usage_.size() != bones || bones == 0) prefix_ = sharedPrefix(*state().skeleton);
    usage_.size() == bones ? counting_.request() : countBones();
    Q_EMIT edited();
    if (chosenChannels() != before) Q_EMIT chosenChanged();
    Q_EMIT shown();
}

bool Editor::finish(const QString& label, const std::function<Result<Report>(const Session::JobRunner&)>& run) {
    interrupt();
    const auto start = std::chrono::steady_clock::now();
    Result<Report> report = run(std::bind_front(runOrAbandon, label));
    lastDuration_ = std::chrono::steady_clock::now() - start;
    for (size_t i = 0; report && i < report->files.size(); ++i) {
        const auto& [path, content] = report->files[i];
        if (const Result<> written = attempt(cannotSave(path), [&] { writeFile(path, content); }); !written)
            report = std::unexpected(written.error());
    }
    lastReport_ = report ? *report : Report{.warnings = {report.error()}};
    // After a failure too, so that controls which ran ahead go back.
    settle();
    report ? tell(lastReport_) : warn(label + ": " + qt(report.error()));
    return report.has_value();
}

bool Editor::perform(const QString& label, const Step& step) { return perform(label, std::vector{step}); }

bool Editor::perform(const QString& label, const std::vector<Step>& steps) {
    return finish(lastLabel_ = label, [&](const Session::JobRunner& runner) {
        Result<Report> report = session_->run(label.toStdString(), steps, runner);
        operationCount_ += report ? 1 : 0;
        if (report && !steps.empty()) lastStep_ = steps.back();
        return report;
    });
}

bool Editor::amend(const Step& step) {
    return finish(lastLabel_, [&](const Session::JobRunner& runner) {
        Result<Report> report = session_->amend(step, runner);
        if (report) lastStep_ = step;
        return report;
    });
}

void Editor::show(const std::vector<bool>& meshes) {
    interrupt();
    document().show(meshes);
    settle();
}

void Editor::setPoseBase(const PoseBase& base) {
    if (inGesture_) interrupt();
    document().setPoseBase(base);
    Q_EMIT poseBaseMoved();
    Q_EMIT shown();
}

void Editor::undo() {
    if (inGesture_) {
        interrupt();
    } else if (document().history().position() > 0) {
        moveInHistory(document().history().position() - 1);
    }
}

void Editor::redo() { moveInHistory(document().history().position() + 1); }

void Editor::moveInHistory(size_t position) {
    interrupt();
    const History& history = document().history();
    if (position > history.size() || position == history.position()) return;
    const bool back = position < history.position();
    while (history.position() != position) back ? document().undo() : document().redo();

    settle();
    say(back ? tr("Undid %1").arg(qt(history.label(position))) : tr("Redid %1").arg(qt(history.label(position - 1))));
}

void Editor::tell(const Report& report) {
    say(qt(report.summary));
    const QStringList warnings = qt(report.warnings) + qt(std::exchange(sharing_, {}));
    if (!warnings.isEmpty()) warn(warnings.join('\n'));
}

}  // namespace sinew
