#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report addMask(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Channels mask{state.addMask(arguments.text("name"))};
    if (state.selection.count() > 0) {
        EditTarget target(state, mask);
        const WriteRule::Painted painted = target.painted(mask);
        target.rewrite(target.reached(), [&](const WeightedPoint& reached, Row& row) {
            return target.rule().paint(reached.point, row, painted, Change::by(reached.amount));
        });
    }
    return {phrase("Added the mask %1", inQuotes(arguments.text("name"))), {}};
}

Report removeMask(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const MaskId mask = arguments.id("name", state);
    const std::string name = inQuotes(arguments.text("name"));
    if (state.masks[mask].locked) throw Error(phrase("%1 is locked. Unlock it to remove it.", name));
    state.removeMask(mask);
    return {phrase("Removed the mask %1", name), {}};
}

}  // namespace

Operations maskOperations() {
    return {
        {"add-mask",
         "Add a paintable group with no bone, filled from the selection. Once it is the active mask, it scales every "
         "edit.",
         {Parameter::of(Parameter::Type::Text, "name", "The new mask's name", "Mask")},
         addMask},
        {"remove-mask",
         "Delete a mask.",
         {Parameter::of(Parameter::Type::Mask, "name", "The mask").required()},
         removeMask},
    };
}

}  // namespace sinew
