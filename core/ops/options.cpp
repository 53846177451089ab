#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report options(State& state, const Arguments& arguments, Progress& /*progress*/) {
    Rules& rules = state.rules;
    if (arguments.has("auto-normalize")) rules.autoNormalize = arguments.isOn("auto-normalize");
    if (arguments.has("limit")) rules.influenceLimit = arguments.integer("limit");
    if (arguments.has("limit")) state.recomposite();
    if (arguments.has("sink")) rules.sink = arguments.id("sink", state);
    if (arguments.has("mask")) rules.mask = arguments.id("mask", state);
    if (arguments.has("sink") && rules.sink != kNone && !rules.bones[rules.sink].deforms)
        throw Error(phrase("the sink must be a deforming bone"));
    return {};
}

}  // namespace

Operations optionsOperations() {
    return {
        {"options",
         "Set the rules that later edits obey. What is left out stays as it is.",
         {Parameter::toggle("auto-normalize", true, "Keep each edited vertex's deforming weights summing to 1")
              .optional(),
          Parameter::bone("sink", "The bone that takes weight which has nowhere else to go").orWord("auto"),
          Parameter::integer("limit", 4, 1, kMaxInfluences, "The most deforming bones that an edit leaves on a vertex")
              .optional(),
          Parameter::of(Parameter::Type::Mask, "mask", "The mask that scales every brush and operation")
              .orWord("none")},
         options}};
}

}  // namespace sinew
