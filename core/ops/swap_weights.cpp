#include "core/ops/between_bones.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report swapWeights(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const std::array bones{freeBone(state, arguments.id("bone", state)), freeBone(state, arguments.id("with", state))};
    return reassign(state, bones, [&](VertexId, Row& row) {
        const float first = weightIn(row, bones[0]);
        weightOf(row, bones[0]) = std::exchange(weightOf(row, bones[1]), first);
    });
}

}  // namespace

Operations swapWeightsOperations() {
    return {{"swap-weights",
             "Exchange the weights of two bones.",
             {Parameter::bone("bone", "One bone").required(), Parameter::bone("with", "The other").required()},
             swapWeights,
             Writes::ActiveLayer}};
}

}  // namespace sinew
