#include "core/session/table.h"
#include "tests/support/rigs.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace sinew;
    static const State kArm = testing::arm(4, 4).state();
    const auto steps = attempt("", [&] { return parseStepFile(std::string(data, data + size), "steps"); });
    if (!steps) return 0;
    State state = kArm;
    Progress unwatched;
    for (const auto& [step, place] : *steps) {
        if (parseStep(step.text()) != step) throw Error("a step did not survive being written");
        // Those that name a file would read whatever the fuzzer makes up.
        if (!checkStep(step) ||
            std::ranges::contains(operationNamed(step.name).parameters, Parameter::Type::Path, &Parameter::type))
            continue;
        if (runStep(state, step, unwatched)) state.posedSurface();
    }
    return 0;
}
