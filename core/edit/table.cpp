#include "core/edit/table.h"

#include "core/edit/repair.h"
#include "core/ops/catalogue.h"

namespace sinew {

const Operations& allOperations() {
    static const Operations kTable = [] {
        Operations table;
        for (const auto group : {
                 selectionOperations, poseOperations,     clipOperations,       switchOperations,   maskOperations,
                 setOperations,       smoothOperations,   fixDeformsOperations, refillOperations,   mirrorOperations,
                 bindOperations,      transferOperations, seamOperations,       sinkOperations,     reassignOperations,
                 cleanUpOperations,   repairOperations,   strokeOperations,     exchangeOperations,
             }) {
            std::ranges::move(group(), std::back_inserter(table));
        }
        return table;
    }();
    return kTable;
}

const Operation& operationNamed(std::string_view name) {
    return allOperations()[indexOfName(namesOf(allOperations()), name, "step")];
}

Result<> checkStep(const Step& step) {
    return attempt("", [&] {
        [[maybe_unused]] const Arguments checked(operationNamed(step.name).parameters, step);
        return std::monostate();
    });
}

Result<Report> runStep(State& state, const Step& step, Progress& progress) {
    return attempt("", [&] {
        const Operation& operation = operationNamed(step.name);
        State draft = state;
        Report report = operation.run(draft, Arguments(operation.parameters, step), progress);
        state = std::move(draft);
        return report;
    });
}

}  // namespace sinew
