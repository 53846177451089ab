#include "core/base/json.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(Steps, AnyNameSurvivesBeingWrittenAndRead) {
    for (const char* name :
         {"Upper Arm.L", "say \"hi\"", "a=b", "C:\\rigs\\new", "#1", "'", "", "ends in \\", "左腕"}) {
        const Step step = Step{"lock", {}}.with("bone", name).with("", "branch");
        EXPECT_TRUE(parseStep(step.text()) == step) << step.text();
    }
}

}  // namespace
}  // namespace sinew::testing
