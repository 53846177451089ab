#include "core/ops/catalogue.h"
#include "core/ops/selection_report.h"

namespace sinew {
namespace {

Report softenSelection(State& state, const Arguments& arguments, Progress& /*progress*/) {
    state.selection.softWidth = arguments.metres("width");
    state.select({}, SelectMode::Add);
    return selectionReport(state);
}

}  // namespace

Operations softEdgeOperations() {
    return {
        {"soft-edge",
         "Let this and later selections fade out along the surface.",
         {Parameter::millimetres("width", 50, 1000000, "How far the fade reaches; 0 gives a hard edge").draggedTo(200)},
         softenSelection}};
}

}  // namespace sinew
