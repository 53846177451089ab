#include <deque>
#include <iostream>

#include "app/commands.h"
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

}  // namespace

int runEdit(const EditOptions& options) {
    const std::vector<NumberedStep> steps = readSteps(options);
    Model model = openAndReport(options.file);
    Progress unwatched;
    std::vector<std::pair<Path, std::string>> extraFiles;
    for (const auto& [step, place] : steps) {
        const Result<Report> report = runStep(model.state, step, unwatched);
        if (!report) throw Error(place + ": " + report.error());
        if (!report->summary.empty()) std::cout << step.name << ": " << report->summary << '\n';
        for (const std::string& warning : report->warnings) printProblem(place + ": " + warning);
        extraFiles.append_range(report->files);
    }
    // Staged now and put in place last, so that a failed edit writes nothing.
    std::deque<StagedFile> staged;
    for (const auto& file : extraFiles) {
        orThrow(attempt("Cannot save " + utf8Of(file.first) + ": ",
                        [&] { return &staged.emplace_back(file.first, file.second); }));
    }

    const Path output = pathFromUtf8(options.output);
    const bool converts = extensionOf(output) == ".glb" && !model.origin.canPatch(output);
    const bool exports = converts || extensionOf(output) == ".obj";
    if (!exports && model.origin.isChangedOnDisk(output))
        throw Error(options.file + " was changed by another program meanwhile");
    const Saved saved =
        orThrow(exports ? exportModel(model.state, output) : saveModel(model.origin, model.state, output, unwatched));
    for (StagedFile& file : staged) file.commit();
    for (const std::string& note : saved.notes) printProblem(note);
    std::cout << "Wrote " << options.output;
    if (converts) std::cout << ", a conversion that keeps meshes, skins, morph targets, clips and basic materials";
    if (!exports) std::cout << ", with new weights on " << countedVertices(saved.changedVertices);
    std::cout << '\n';
    return kDone;
}

}  // namespace sinew
