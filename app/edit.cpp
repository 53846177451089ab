#include <deque>
#include <print>

#include "app/commands.h"
#include "core/session/session.h"
#include "core/session/stored_settings.h"
#include "core/session/table.h"
#include "core/storage/staged_file.h"

namespace sinew {
namespace {

/// Checked before the model is opened, so that a slip of the pen fails at once.
std::vector<NumberedStep> readSteps(const EditOptions& options) {
    std::vector<NumberedStep> steps;
    for (const std::string& text : options.steps) {
        constexpr size_t kLongestQuoted = 80;
        const std::string place =
            "step " + std::to_string(steps.size() + 1) + " (" + text.substr(0, kLongestQuoted) + ")";
        steps.push_back({orThrow(attempt(place + ": ", [&] { return parseStep(text); })), place});
    }
    for (const std::string& file : options.stepFiles) {
        const std::string text =
            orThrow(attempt("Cannot read " + file + ": ", [&] { return readTextFile(pathFromUtf8(file)); }));
        steps.append_range(parseStepFile(text, file));
    }
    for (const auto& [step, place] : steps) {
        if (const Result<> checked = checkStep(step); !checked) throw Error(place + ": " + checked.error());
    }
    return steps;
}

/// Returns what to print.
std::string saveTo(Session& session, const Path& output, size_t file = 0) {
    const bool converts = extensionOf(output) == ".glb" && !session.origin(file).canPatch(output);
    const bool exports = (converts && !session.origin(file).canSave(output)) || extensionOf(output) == ".obj";
    const Saved saved = orThrow(exports ? exportModel(session.state(), output)
                                        : session.save(output, IfSuperseded::Refuse, Session::runHere, file));
    for (const std::string& note : saved.notes) printProblem(note);
    if (!saved.wroteAnything) return std::format("{} has all of this already, and was not written", utf8Of(output));
    std::string outcome = "Wrote " + utf8Of(output);
    if (converts) outcome += ", a conversion that keeps meshes, skins, morph targets, clips and basic materials";
    if (!exports) outcome += ", with new weights on " + countedVertices(saved.changedVertices);
    return outcome;
}

std::string saveScene(Session& session, const Path& folder) {
    std::map<Path, size_t> targets;
    for (size_t file = 0; file < session.fileCount(); ++file) {
        if (!session.isModified(file)) continue;
        const Path target = folder / session.origin(file).nameToSave();
        if (!targets.emplace(target, file).second)
            throw Error(cannotSave(target) + "two files of the scene have that name");
    }
    std::vector<std::string> outcomes;
    for (const auto& [target, file] : targets) outcomes.push_back(saveTo(session, target, file));
    return outcomes.empty() ? "No file has changed" : joined(outcomes, "\n");
}

}  // namespace

int runEdit(const EditOptions& options) {
    const std::vector<NumberedStep> steps = readSteps(options);
    const Path output = pathFromUtf8(options.output);
    // Runs in place queue up, so that each works on what the one before has saved. Without the lock, the save still
    // refuses.
    std::error_code ignored;
    const bool inPlace = std::filesystem::equivalent(pathFromUtf8(options.file), output, ignored);
    const auto turn = attempt("", [&] { return inPlace ? std::optional(WriteLock(output, "editing")) : std::nullopt; });

    const bool isScene = !options.addedFiles.empty();
    if (isScene && !std::filesystem::is_directory(output, ignored))
        throw Error("With --with, the output must be a folder that exists, and " + options.output + " is none");
    std::vector<OpenedModel> models;
    models.push_back(openAndReport(options.file));
    for (const std::string& file : options.addedFiles) models.push_back(openAndReport(file));
    for (OpenedModel& model : models) model.notes.clear();
    Session session(std::move(models), 0);
    for (const std::string& note : session.notes()) printProblem(note);
    int status = kDone;
    std::map<Path, std::string> extraFiles;
    for (const auto& [step, place] : steps) {
        const State before = session.state();
        const Result<Report> report = session.run(step.name, {step});
        if (!report) throw Error(place + ": " + report.error());
        if (!report->summary.empty()) std::println("{}: {}", step.name, report->summary);
        for (const std::string& warning : report->warnings) printProblem(place + ": " + warning);
        for (const std::string& cause :
             heldBackByStoredSettings(session.document().opened(), before, step, session.state()))
            printProblem(place + ": " + cause);
        for (const auto& [path, content] : report->files) extraFiles[absoluteOf(path).lexically_normal()] = content;
        if (report->leftErrors) status = kFoundErrors;
    }

    // Staged now and put in place last, so that a failed edit writes nothing.
    std::vector<WriteLock> locks;
    std::deque<StagedFile> staged;
    for (const auto& [path, content] : extraFiles) {
        if (path == absoluteOf(output).lexically_normal())
            throw Error(cannotSave(path) + "a step writes the output too");
        orThrow(attempt(cannotSave(path), [&] {
            locks.emplace_back(path);
            staged.emplace_back(path, content);
        }));
    }
    const std::string outcome = isScene ? saveScene(session, output) : saveTo(session, output);
    for (StagedFile& file : staged) file.commit();
    std::println("{}", outcome);
    return status;
}

}  // namespace sinew
