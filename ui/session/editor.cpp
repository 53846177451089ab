#include "ui/session/editor.h"

#include "core/session/table.h"
#include "core/state/summary.h"
#include "ui/session/job.h"
#include "ui/widgets/text.h"

namespace sinew {

void Editor::open(Model model) {
    interrupt();
    last_.reset();
    chosen_ = {trunkBone(model.state)};
    mask_ = kNone;
    maskCount_ = model.state.masks.size();
    origin_ = std::move(model.origin);
    // Listeners may still point into the old document until they hear of the new one.
    const auto old = std::exchange(document_, std::make_unique<Document>(std::move(model.state)));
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

std::vector<BoneId> Editor::paintedBones() const { return settings_.multiPaint ? chosen_ : std::vector{activeBone()}; }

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
    runWithProgress(tr("Matching the two sides"), [rig = state().rig, axis = int(settings_.brush.symmetry) - 1](
                                                      Progress&) { rig->mirror(axis).findAll(); });
}

State& Editor::begin() {
    if (!std::exchange(inGesture_, true)) Q_EMIT gestureBegan();
    return document_->draft();
}

void Editor::commit(const QString& label, Journal::Steps steps) {
    frozen_ = nullptr;
    inGesture_ = false;
    if (document_->commit(label.toStdString(), std::move(steps))) last_.reset();
    settle();
}

void Editor::cancel() {
    frozen_ = nullptr;
    if (!std::exchange(inGesture_, false)) return;
    document_->revert();
    Q_EMIT shown();
}

void Editor::interrupt() {
    Q_EMIT interrupted();
    cancel();
}

void Editor::settle() {
    const size_t bones = state().skeleton->bones.size();
    const size_t masks = state().masks.size();
    const Channels before = chosenChannels();
    // A mask that has just been added is there to be painted.
    if (masks != maskCount_) mask_ = masks > maskCount_ ? masks - 1 : kNone;
    maskCount_ = masks;
    std::erase_if(chosen_, [&](BoneId bone) { return bone >= bones; });
    if (chosen_.empty()) chosen_ = {trunkBone(state())};
    Q_EMIT edited();
    if (chosenChannels() != before) Q_EMIT chosenChanged();
    Q_EMIT shown();
}

std::optional<State> Editor::run(const QString& label, State from, const std::vector<Step>& steps) {
    const auto start = std::chrono::steady_clock::now();
    const Result<Report> report = runJob(label, [&](Progress& progress) {
        return attempt("", [&] {
            Report all;
            for (const Step& step : steps) {
                const Report one = orThrow(runStep(from, step, progress));
                for (const auto& [path, content] : one.files) writeFile(path, content);
                // Of several steps, those that only aim the others have the least to say.
                const bool aims = step.name == "select" || step.name == "soft-edge" || step.name == "pose";
                if (!aims || all.summary.empty()) all.summary = one.summary;
                all.warnings.append_range(one.warnings);
            }
            return all;
        });
    });
    lastDuration_ = std::chrono::steady_clock::now() - start;
    if (!report) {
        lastReport_ = {.warnings = {report.error()}};
        warn(label + ": " + qt(report.error()));
        Q_EMIT edited();  // Controls that ran ahead go back.
        return std::nullopt;
    }
    lastReport_ = *report;
    return from;
}

bool Editor::perform(const QString& label, const Step& step) { return perform(label, std::vector{step}); }

bool Editor::perform(const QString& label, const std::vector<Step>& steps) {
    interrupt();
    State before = state();
    std::optional<State> after = run(label, before, steps);
    if (!after) return false;
    document_->draft() = std::move(*after);
    const bool recorded = document_->commit(label.toStdString(), [steps] { return steps; });
    last_ = {label, std::move(before), recorded};
    ++operationCount_;
    settle();
    tell(lastReport_);
    return true;
}

bool Editor::amend(const Step& step) {
    interrupt();
    LastOperation last = last_.value();
    std::optional<State> after = run(last.label, last.before, {step});
    if (!after) return false;
    if (last.recorded) document_->undo();
    // The timeline may have moved since, and stays where it is.
    if (after->pose.base == last.before.pose.base) after->pose.base = state().pose.base;
    document_->draft() = std::move(*after);
    last.recorded = document_->commit(last.label.toStdString(), Journal::just(step));
    last_ = std::move(last);
    settle();
    tell(lastReport_);
    return true;
}

void Editor::setPoseBase(const PoseBase& base) {
    if (inGesture_) interrupt();
    document_->setPoseBase(base);
    Q_EMIT poseBaseMoved();
    Q_EMIT shown();
}

void Editor::undo() {
    if (inGesture_) {
        interrupt();
    } else if (document_->history().position() > 0) {
        moveInHistory(document_->history().position() - 1);
    }
}

void Editor::redo() { moveInHistory(document_->history().position() + 1); }

void Editor::moveInHistory(size_t position) {
    interrupt();
    const History& history = document_->history();
    if (position > history.size() || position == history.position()) return;
    const bool back = position < history.position();
    while (history.position() != position) back ? document_->undo() : document_->redo();
    last_.reset();
    settle();
    say(back ? tr("Undid %1").arg(qt(history.label(position))) : tr("Redid %1").arg(qt(history.label(position - 1))));
}

void Editor::tell(const Report& report) {
    say(qt(report.summary));
    if (!report.warnings.empty()) warn(qt(report.warnings).join('\n'));
}

}  // namespace sinew
