#include <print>

#include "app/commands.h"
#include "core/base/paths.h"
#include "core/session/descriptions.h"
#include "core/session/outputs.h"
#include "core/session/stored_settings.h"
#include "core/session/table.h"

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

std::string sentenceFor(const Output& output, bool dryRun) {
    const std::string path = utf8Of(output.path);
    if (!dryRun && !output.wroteAnything) return path + " has all of this already, and was not written";
    std::string sentence = (dryRun ? "Would write " : "Wrote ") + path;
    if (output.isConversion)
        sentence += ", a conversion that keeps meshes, skins, morph targets, clips and basic materials";
    if (!output.isExport) sentence += ", with new weights on " + countedVertices(output.changedVertices);
    return sentence;
}

class Edit {
public:
    explicit Edit(const EditOptions& options)
        : report{
              {"file", options.file}, {"dry_run", options.dryRun}, {"steps", Json::array()}, {"saved", Json::array()}},
          options_(options),
          output_(pathFromUtf8(options.output)) {}

    int run() {
        if (output_.empty() && !options_.dryRun) throw Error("edit needs -o OUT, or --dry-run");
        const std::vector<NumberedStep> steps = readSteps(options_);
        if (!options_.addedFiles.empty() && !output_.empty() && !isFolder(output_))
            throw Error("With --with, the output must be a folder that exists, and " + options_.output + " is none");
        // Runs in place queue up, so that each works on what the one before has saved. Without the lock, the save
        // still refuses.
        const bool queues = !options_.dryRun && isSameFile(pathFromUtf8(options_.file), output_);
        const auto turn =
            attempt("", [&] { return queues ? std::optional(WriteLock(output_, "editing")) : std::nullopt; });

        Session session = open();
        for (const NumberedStep& step : steps) runStep(session, step);
        save(session);
        return status_;
    }

    /// As far as it got.
    Json report;

private:
    Session open() {
        std::vector<OpenedModel> models;
        models.push_back(openAndReport(options_.file));
        for (const std::string& file : options_.addedFiles) models.push_back(openAndReport(file));
        for (OpenedModel& model : models) model.notes.clear();
        Session session(std::move(models), 0);
        std::ranges::for_each(session.notes(), printProblem);
        return session;
    }

    void runStep(Session& session, const NumberedStep& numbered) {
        const auto& [step, place] = numbered;
        const State before = session.state();
        Result<Report> done = session.run(step.name, {step});
        if (!done) throw Error(place + ": " + done.error());
        if (!done->summary.empty()) say(step.name + ": " + done->summary);
        done->warnings.append_range(
            heldBackByStoredSettings(session.document().opened(), before, step, session.state()));
        for (const std::string& warning : done->warnings) printProblem(place + ": " + warning);
        files_.append_range(done->files);
        if (done->leftErrors) status_ = kFoundErrors;
        if (options_.json)
            report["steps"]
                .emplace_back(Json{{"step", step.text()}})
                .update(describeOutcome(before, session.state(), *done));
    }

    void save(Session& session) {
        const bool dryRun = options_.dryRun;
        if (dryRun) files_.clear();
        // Staged now and put in place last, so that a failed edit writes nothing.
        StepFiles stepFiles(files_);
        if (stepFiles.has(output_)) throw Error(cannotSave(output_) + "a step writes the output too");
        const std::vector<Output> outputs =
            saveForScript(session, output_, dryRun ? Writing::DryRun : Writing::ForReal);
        stepFiles.commit();
        for (const Output& output : outputs) {
            std::ranges::for_each(output.notes, printProblem);
            say(sentenceFor(output, dryRun));
            report["saved"].push_back(describeOutput(output));
        }
        if (outputs.empty()) say("No file has changed");
    }

    void say(const std::string& line) const {
        if (!options_.json) std::println("{}", line);
    }

    const EditOptions& options_;
    Path output_;
    std::vector<std::pair<Path, std::string>> files_;
    int status_ = kDone;
};

}  // namespace

int runEdit(const EditOptions& options) {
    Edit edit(options);
    const Result<int> status = attempt("", [&] { return edit.run(); });
    if (!status) edit.report["failure"] = status.error();
    if (options.json) std::println("{}", jsonText(edit.report));
    return orThrow(status);
}

}  // namespace sinew
