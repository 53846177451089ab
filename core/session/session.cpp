#include "core/session/session.h"

#include <cassert>

#include "core/ops/restore_work.h"
#include "core/session/table.h"
#include "core/storage/recovery_file.h"

namespace sinew {
namespace {

Result<Report> runSteps(State& state, const std::vector<Step>& steps, const Session::JobRunner& runner) {
    return attempt("", [&] {
        Report all;
        runner([&](Progress& progress) {
            for (const Step& step : steps) {
                const Report one = orThrow(runStep(state, step, progress));
                // Of several steps, those that only aim the others have the least to say.
                const bool aims = step.name == "select" || step.name == "soft-edge" || step.name == "pose";
                if (!aims || all.summary.empty()) all.summary = one.summary;
                all.warnings.append_range(one.warnings);
                all.files.append_range(one.files);
                all.leftErrors = all.leftErrors || one.leftErrors;
            }
        });
        return all;
    });
}

}  // namespace

Session::Session(OpenedModel model, size_t historyBytes)
    : origin_(std::move(model.origin)),
      disk_(std::move(model.disk)),
      notes_(std::move(model.notes)),
      document_(std::move(model.state), historyBytes) {
    // Layers that were carried onto a changed mesh are not in its file yet.
    if (disk_.sideFileFits || state().stack.isFlat()) return;
    State inFile = state();
    inFile.stack = {};
    inFile.weights = origin_.weights;
    document_.markSaved(inFile);
}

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

Result<Saved> Session::save(const Path& target, IfSuperseded ifSuperseded, const JobRunner& runner) {
    const State state = document_.committed().withoutSolo();
    const bool unchanged = !document_.isModified() && disk_.isAt(target) && origin_.canPatch(target);
    Result<Saved> saved;
    runner([&](Progress& progress) {
        saved = unchanged && disk_.isIntact() ? Saved{.wroteAnything = false, .disk = disk_}
                                              : saveModel(origin_, state, target, progress, disk_, ifSuperseded);
    });
    if (!saved) return saved;
    disk_ = saved->disk;
    document_.markSaved(state);
    return saved;
}

bool Session::hasLostSavedEdits() const {
    return !sameSavedParts(document_.saved(), document_.opened()) && !disk_.isIntact();
}

std::function<Work()> Session::unsavedWork(std::string modelPath) const {
    return [state = document_.committed(), opened = document_.opened(), saved = document_.saved(),
            inFile = origin_.weights, path = std::move(modelPath)] {
        Work work = captureUnsavedWork(state.withoutSolo(), opened, saved, inFile);
        work.model = path;
        return work;
    };
}

Result<Carried> Session::restore(const std::string& label, Work work, const Path& folder) {
    return attempt("", [&] {
        State state = document_.committed();
        Carried carried = carryOver(work, state, origin_.weights);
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
