#include "core/session/table.h"

#include "core/ops/catalogue.h"
#include "core/session/repair.h"

namespace sinew {
namespace {

/// What keeps every edit from every vertex, if anything does.
std::optional<std::string> obstacleToEdits(State state) {
    if (!state.reached().empty()) return std::nullopt;
    const MaskId mask = std::exchange(state.rules.mask, kNone);
    if (!state.reached().empty()) return phrase("The active mask, %1, is 0 there.", inQuotes(state.masks[mask].name));
    if (state.selection.count() > 0) return phrase("The selection is on meshes that have no skin. Bind them first.");
    if (state.selection.hiddenCount() > 0) return phrase("Every vertex that has a skin is hidden.");
    return phrase("No mesh has a skin. Bind one first.");
}

}  // namespace

const Operations& allOperations() {
    static const Operations kTable = [] {
        Operations table;
        for (const auto group : {
                 selectionOperations,   poseOperations,     clipOperations,       switchOperations, maskOperations,
                 setOperations,         smoothOperations,   fixDeformsOperations, refillOperations, mirrorOperations,
                 bindOperations,        transferOperations, unskinOperations,     seamOperations,   sinkOperations,
                 reassignOperations,    cleanUpOperations,  repairOperations,     strokeOperations, exchangeOperations,
                 restoreWorkOperations,
             }) {
            table.append_range(group());
        }
        return table;
    }();
    return kTable;
}

const Operation& operationNamed(std::string_view name) {
    return allOperations()[indexOfName(namesOf(allOperations()), name, "step")];
}

Result<> checkStep(const Step& step) {
    return attempt("", [&] { [[maybe_unused]] const Arguments checked(operationNamed(step.name).parameters, step); });
}

Result<Report> runStep(State& state, const Step& step, Progress& progress) {
    return attempt("", [&] {
        const Operation& operation = operationNamed(step.name);
        State draft = state;
        Report report = operation.run(draft, Arguments(operation.parameters, step), progress);
        if (const auto obstacle = report.reachedNothing ? obstacleToEdits(state) : std::nullopt)
            report.warnings.push_back(*obstacle);
        state = std::move(draft);
        return report;
    });
}

}  // namespace sinew
