#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

using Type = Parameter::Type;

using Vertices = std::vector<VertexId>;

Report saveSelection(State& state, const Arguments& arguments, Progress& /*progress*/) {
    if (state.selection.count() == 0) throw Error(phrase("nothing is selected"));
    if (arguments.text("name").empty()) throw Error(phrase("the name is empty"));
    state.namedSelections[arguments.text("name")] = std::make_shared<const Vertices>(state.selection.selected());
    return {phrase("Saved %1 as %2", countedVertices(state.selection.count()), inQuotes(arguments.text("name"))), {}};
}

Report forgetSelection(State& state, const Arguments& arguments, Progress& /*progress*/) {
    arguments.id("name", state);
    state.namedSelections.erase(arguments.text("name"));
    return {phrase("Forgot %1", inQuotes(arguments.text("name"))), {}};
}

}  // namespace

Operations savedSelectionsOperations() {
    return {
        {"save-selection",
         "Keep the selection under a name.",
         {Parameter::of(Type::Text, "name", "Replaces a saved selection of the same name", "Selection")},
         saveSelection},
        {"forget-selection",
         "Delete a saved selection.",
         {Parameter::of(Type::NamedSelection, "name", "The saved selection").required()},
         forgetSelection},
    };
}

}  // namespace sinew
