#include "core/ops/catalogue.h"
#include "core/paint/footprint.h"
#include "core/solve/fit/deform_fixer.h"

namespace sinew {
namespace {

Report nudge(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const PosedSurface posed = state.posedSurface();
    const Dab dab = dabAt(posed, state.selection, arguments.vector("at"), arguments.metres("radius"));
    EditTarget target(state);
    const FixResult result = DeformFixer(target, currentPoseOnly(state))
                                 .nudge(Footprints(state, posed).ofNudge(dab), arguments.vector("by"));
    return Report::of(result.stats, result.explanations());
}

}  // namespace

Operations nudgeOperations() {
    using Type = Parameter::Type;
    return {{"nudge",
             "Drag the posed surface; the weights follow as far as they can. Places are in metres, with Y up.",
             {Parameter::of(Type::Vector, "at", "Where the drag starts").required(),
              Parameter::of(Type::Vector, "by", "The drag").required(),
              Parameter::millimetres("radius", 50, 1000000000, "How far it reaches along the surface")},
             nudge,
             Writes::ActiveLayer}};
}

}  // namespace sinew
