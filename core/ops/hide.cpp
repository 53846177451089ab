#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

/// An operation that hides the vertices for which `hides(selected, hidden)` holds, and shows the rest.
auto hiding(bool needsSelection, bool (*hides)(bool, bool)) {
    return [=](State& state, const Arguments&, Progress&) {
        Selection& selection = state.selection;
        if (needsSelection && selection.count() == 0) throw Error(phrase("nothing is selected"));
        for (VertexId vertex = 0; vertex < selection.size(); ++vertex) {
            if (needsSelection && selection.isHidden(vertex, Hiding::OutOfView)) continue;
            selection.setHidden(vertex, Hiding::ByHand,
                                hides(selection.isSelected(vertex), selection.isHidden(vertex)));
        }
        state.select({}, needsSelection ? SelectMode::Replace : SelectMode::Add);
        return Report{phrase("%1 hidden", countedVertices(selection.hiddenByHandCount())), {}};
    };
}

}  // namespace

Operations hideOperations() {
    return {
        {"hide",
         "Hide the selected vertices. Hidden ones cannot be picked, selected or edited.",
         {},
         hiding(true, [](bool selected, bool hidden) { return selected || hidden; })},
        {"isolate",
         "Hide all but the selected vertices.",
         {},
         hiding(true, [](bool selected, bool) { return !selected; })},
        {"reveal", "Show all hidden vertices.", {}, hiding(false, [](bool, bool) { return false; })},
    };
}

}  // namespace sinew
