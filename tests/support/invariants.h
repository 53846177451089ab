#pragma once

#include "core/ops/step.h"
#include "core/state/state.h"

namespace sinew::testing {

/// What an edit is allowed that others are not.
struct Licence {
    bool switchesDeform = false;  ///< Changes shares, locked ones too, anywhere.
    bool reachesAcross = false;   ///< Writes the mirror image of the selection.
    bool raisesLimit = false;
    bool passesMask = false;
    bool passesView = false;    ///< Reaches meshes that are not shown.
    bool replacesWork = false;  ///< Takes weights or masks away whole, wherever the selection is.
    bool uncovers = false;      ///< Changes how the layers mix, and so shows what lay below, as it is.
};

/// What a step, or a command of the window that is named like it, is allowed.
Licence licenceOf(const Step& step, const State& before, const State& after);

/// The first of the weight rules' invariants that an edit from `before` to `after` broke; empty if none.
std::string brokenInvariant(const State& before, const State& after, Licence licence = {});

/// The same for what holds of a stack of layers at all times.
std::string brokenStack(const State& state);

}  // namespace sinew::testing
