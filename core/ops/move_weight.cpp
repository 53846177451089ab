#include "core/ops/between_bones.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report moveWeight(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const BoneId from = freeBone(state, arguments.id("from", state));
    const BoneId to = freeBone(state, arguments.id("to", state));
    const float amount = arguments.number("amount");
    return reassign(state, {&from, 1}, [&](VertexId, Row& row) { hand(row, from, to, amount); });
}

}  // namespace

Operations moveWeightOperations() {
    return {{"move-weight",
             "Move weight from one bone to another.",
             {Parameter::bone("from", "The bone that gives").required(),
              Parameter::bone("to", "The bone that takes").required(),
              Parameter::number("amount", 1, 0, 1, "The fraction that moves")},
             moveWeight,
             Writes::ActiveLayer}};
}

}  // namespace sinew
