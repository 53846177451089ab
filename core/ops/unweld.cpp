#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report unweld(State& state, const Arguments& /*arguments*/, Progress& /*progress*/) {
    if (state.selection.count() == 0) throw Error(phrase("select some vertices first"));
    std::vector<VertexId> unwelded = *state.unwelded;
    std::ranges::copy_if(state.selection.selected(), std::back_inserter(unwelded),
                         [&](VertexId vertex) { return state.topology->nextCopy[vertex] != vertex; });
    const size_t parted = unwelded.size() - state.unwelded->size();
    if (parted == 0) throw Error(phrase("none of the selected vertices has a copy"));
    std::ranges::sort(unwelded);
    state.unwelded = std::make_shared<const std::vector<VertexId>>(std::move(unwelded));
    state.weldAlike();
    return {phrase("%1 parted", countedVertices(parted))};
}

}  // namespace

Operations unweldOperations() {
    return {{"unweld",
             "Part the selected vertices from their copies, so that each can have weights of its own.",
             {},
             unweld}};
}

}  // namespace sinew
