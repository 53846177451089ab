#include "core/session/session.h"

#include <cassert>
#include <ranges>

#include "core/ops/restore_work.h"
#include "core/session/table.h"
#include "core/storage/recovery_file.h"
#include "core/storage/scene_work.h"
#include "core/storage/side_file_codec.h"

namespace sinew {
namespace {

Result<Report> runSteps(State& state, const std::vector<Step>& steps, const Session::JobRunner& runner) {
    return attempt("", [&] {
        const auto outcome = std::make_shared<std::pair<State, Report>>(state, Report{});
        runner([outcome, steps](Progress& progress) {
            auto& [edited, all] = *outcome;
            for (const Step& step : steps) {
                const Report one = orThrow(runStep(edited, step, progress));
                // Of several steps, those that only aim the others have the least to say.
                const bool aims = step.name == "select" || step.name == "soft-edge" || step.name == "pose";
                if (!aims || all.summary.empty()) all.summary = one.summary;
                all.warnings.append_range(one.warnings);
                all.files.append_range(one.files);
                all.stats.add(one.stats);
                all.leftErrors = all.leftErrors || one.leftErrors;
            }
        });
        state = std::move(outcome->first);
        return std::move(outcome->second);
    });
}

/// All of a file's work, in a form that can be compared: states that were taken from a scene share no parts.
std::string workText(const State& state, const State& opened) {
    Work work = captureUnsavedWork(state, opened, opened, opened.inFile);
    work.pose = Work::Pose{};
    return encodeWork(work);
}

}  // namespace

State Session::openedStateOf(std::vector<File>& files, std::vector<std::string>& notes) {
    std::vector<const Model*> models;
    for (const File& file : files) {
        const std::string name = utf8Of(file.model.origin.path.filename());
        if (std::ranges::count_if(files,
                                  [&](const File& other) { return other.model.disk.isAt(file.model.disk.path); }) > 1)
            throw Error(phrase("%1 is in the scene already", name));
        for (const std::string& note : file.model.notes) notes.push_back(files.size() > 1 ? name + ": " + note : note);
        models.push_back(&file.model);
    }
    if (files.size() == 1) return files.front().model.state;
    JoinedModels joined = joinModels(models);
    notes.append_range(joined.notes);
    for (auto [file, place] : std::views::zip(files, joined.places)) {
        file.place = std::move(place);
        addToScene(file.model.state, file.place, joined.state);
    }
    joined.state.weldAlike();
    for (File& file : files) file.saved = takeFromScene(joined.state, file.place, file.model.state);
    return std::move(joined.state);
}

Session::Session(OpenedModel model, size_t historyBytes)
    : Session(std::vector<OpenedModel>(std::from_range, std::span(&model, 1) | std::views::as_rvalue), historyBytes) {}

Session::Session(std::vector<OpenedModel> models, size_t historyBytes)
    : files_(std::from_range,
             models | std::views::transform([](OpenedModel& model) { return File{std::move(model)}; })),
      document_(openedStateOf(files_, notes_), historyBytes) {
    // Layers that were carried onto a changed mesh are not in its file yet.
    for (File& file : files_) {
        if (file.model.disk.sideFileFits || file.model.state.stack.isFlat()) continue;
        State inFile = state();
        for (State* plain : {&inFile, &file.saved}) {
            plain->stack = {};
            plain->weights = plain->inFile;
        }
        document_.markSaved(inFile);
    }
}

std::unique_ptr<Session> Session::with(OpenedModel added, const std::string& label) const {
    std::vector<OpenedModel> models(std::from_range, files_ | std::views::transform(&File::model));
    for (OpenedModel& model : models) model.notes.clear();
    models.push_back(std::move(added));
    auto scene = std::make_unique<Session>(std::move(models));
    const State opened = scene->state();
    State edited = initialState(opened.rig, *opened.skeleton, *opened.clips, opened.inFile);
    for (size_t file = 0; file < scene->files_.size(); ++file)
        addToScene(file < files_.size() ? stateOf(file) : scene->files_[file].model.state, scene->files_[file].place,
                   edited);
    // References stay locked.
    for (size_t file = 0; file < files_.size() && files_.size() > 1; ++file) {
        for (const auto& [before, now] : std::views::zip(files_[file].place.meshes, scene->files_[file].place.meshes)) {
            if (state().lockedMeshes.contains(before)) edited.lockedMeshes.insert(now);
        }
    }
    edited.weldAlike();
    if (workText(edited, opened) == workText(opened, opened)) {
        const Pose pose = std::move(edited.pose);
        const auto clips = std::move(edited.clips);
        edited = opened;
        std::tie(edited.pose, edited.clips) = std::tie(pose, clips);
    }
    scene->commitAsWork(label, edited);
    for (size_t file = 0; file < files_.size(); ++file) {
        scene->files_[file].wasWritten = files_[file].wasWritten;
        scene->files_[file].saved = !isModified(file)   ? scene->stateOf(file)
                                    : files_.size() > 1 ? files_[file].saved
                                                        : document_.saved();
    }
    if (!document_.isModified() && !scene->isModified(files_.size())) scene->document_.markSaved(edited);
    return scene;
}

State Session::stateOf(size_t file) const {
    const State whole = document_.committed().withoutSolo();
    return files_.size() == 1 ? whole : takeFromScene(whole, files_[file].place, files_[file].model.state);
}

bool Session::isModified(size_t file) const {
    return files_.size() == 1 ? document_.isModified() : isModified(file, stateOf(file));
}

bool Session::isModified(size_t file, const State& own) const {
    if (files_.size() == 1) return document_.isModified();
    const State& opened = files_[file].model.state;
    return workText(own, opened) != workText(files_[file].saved, opened);
}

bool Session::wasReplaced(size_t file) const {
    // In a scene, a file that was never edited is left to whoever has changed it.
    return (files_.size() == 1 || files_[file].wasWritten) && !files_[file].model.disk.isIntact();
}

bool Session::needsSaving(size_t file) const { return isModified(file) || wasReplaced(file); }

void Session::runHere(const std::function<void(Progress&)>& job) {
    Progress unwatched;
    job(unwatched);
}

void Session::commit(std::string label, State before, State after, const std::vector<Step>& steps) {
    document_.draft() = std::move(after);
    const bool recorded = document_.commit(label, [steps] { return steps; });
    last_ = {std::move(label), std::move(before), recorded, document_.revision()};
}

Result<Report> Session::run(const std::string& label, const std::vector<Step>& steps, const JobRunner& runner) {
    State before = document_.committed();
    State after = before;
    Result<Report> report = runSteps(after, steps, runner);
    if (report) commit(label, std::move(before), std::move(after), steps);
    return report;
}

Result<Report> Session::apply(const std::string& label, const std::function<Report(State&)>& edit) {
    return attempt("", [&] {
        State after = document_.committed();
        Report report = edit(after);
        commitAsWork(label, std::move(after));
        return report;
    });
}

void Session::commitAsWork(const std::string& label, State edited) {
    document_.draft() = edited;
    document_.commit(label, [edited = std::move(edited), opened = document_.opened()] {
        return std::vector{restoreWorkStep(captureUnsavedWork(edited, opened, opened, opened.inFile))};
    });
}

Result<Report> Session::amend(const Step& step, const JobRunner& runner) {
    assert(canAmend());
    LastRun last = last_.value();
    State after = last.before;
    Result<Report> report = runSteps(after, {step}, runner);
    if (!report) return report;
    if (last.recorded) document_.undo();
    // The timeline may have moved since, and stays where it is.
    if (after.pose.base == last.before.pose.base) after.pose.base = state().pose.base;
    commit(std::move(last.label), std::move(last.before), std::move(after), {step});
    return report;
}

Result<Saved> Session::save(const Path& target, IfSuperseded ifSuperseded, const JobRunner& runner, size_t file) {
    OpenedModel& model = files_[file].model;
    Result<Saved> saved;
    State state;
    runner([&](Progress& progress) {
        saved = attempt(cannotSave(target), [&] { state = stateOf(file); }).and_then([&]() -> Result<Saved> {
            if (model.disk.isAt(target) && (files_.size() > 1 || model.origin.canSave(target)) &&
                !isModified(file, state) && !wasReplaced(file))
                return Saved{.wroteAnything = false, .disk = model.disk};
            return saveModel(model.origin, state, target, progress, model.disk, ifSuperseded);
        });
    });
    if (!saved) return saved;
    model.disk = saved->disk;
    files_[file].wasWritten = files_[file].wasWritten || saved->wroteAnything;
    if (files_.size() > 1) files_[file].saved = std::move(state);
    const auto isUnsaved = [&](size_t other) { return other != file && isModified(other); };
    if (std::ranges::none_of(std::views::iota(0UZ, files_.size()), isUnsaved))
        document_.markSaved(document_.committed().withoutSolo());
    return saved;
}

bool Session::hasLostSavedEdits() const {
    return !sameSavedParts(document_.saved(), document_.opened()) &&
           std::ranges::any_of(files_, [](const File& file) { return file.wasWritten && !file.model.disk.isIntact(); });
}

std::function<Work()> Session::unsavedWork(std::vector<std::string> modelPaths) const {
    return [state = document_.committed(), opened = document_.opened(), saved = document_.saved(),
            paths = std::move(modelPaths)] {
        Work work = captureUnsavedWork(state.withoutSolo(), opened, saved, opened.inFile);
        work.model = paths.front();
        work.addedModels.assign(paths.begin() + 1, paths.end());
        return work;
    };
}

Result<Carried> Session::restore(const std::string& label, Work work, const Path& folder) {
    return attempt("", [&] {
        State state = document_.committed();
        Carried carried = carryOver(work, state, document_.opened().inFile);
        state.weldAlike();
        if (!carried.whole) setAside(work, folder);
        document_.draft() = std::move(state);
        document_.commit(label, [kept = std::make_shared<const Work>(std::move(work))] {
            return std::vector{restoreWorkStep(*kept)};
        });
        return carried;
    });
}

}  // namespace sinew
