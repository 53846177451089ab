#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

/// Takes the named bones' weight, wherever the edit reaches, to what `weightFor` makes of it.
Report curve(State& state, const Arguments& arguments, const std::function<float(float)>& weightFor) {
    const Channels channels = arguments.channels("bone", state);
    EditTarget target(state, channels);
    const WriteRule::Painted painted = target.painted(channels);
    return Report::of(target.rewrite(target.reached(), [&](const WeightedPoint& reached, Row& row) {
        const float weight = weightFor(target.rule().valueOf(reached.point, row, painted));
        return target.rule().paint(reached.point, row, painted, Change::towards(weight, reached.amount));
    }));
}

/// An operation that combines the weight with the number called `name`.
auto combining(const char* name, float (*combine)(float, float)) {
    return [=](State& state, const Arguments& arguments, Progress&) {
        return curve(state, arguments,
                     [=, number = arguments.number(name)](float weight) { return combine(weight, number); });
    };
}

Report levels(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const float low = arguments.number("low");
    const float high = arguments.number("high");
    if (low >= high) throw Error(phrase("low must be less than high"));
    return curve(state, arguments, [=, power = 1 / arguments.number("gamma")](float weight) {
        return std::pow(std::clamp((weight - low) / (high - low), 0.0f, 1.0f), power);
    });
}

Report invert(State& state, const Arguments& arguments, Progress& /*progress*/) {
    // Inverted everywhere, a bone would take over the whole character. A mask is meant to.
    const Channel first = arguments.channels("bone", state).front();
    const bool whole = state.selection.count() > 0 || std::holds_alternative<MaskId>(first) ||
                       !state.rules.bones[std::get<BoneId>(first)].deforms;
    return curve(state, arguments, [=](float weight) { return weight > 0 || whole ? 1 - weight : 0; });
}

}  // namespace

Operations setOperations() {
    const Parameter bones =
        Parameter::channel("bone", "The bone or mask; several make it Multi-Paint").repeated().required();
    return {
        {"set",
         "Set a bone's weight.",
         {bones, Parameter::number("weight", 1, 0, 1, "The new weight; of several bones, their sum")},
         combining("weight", [](float, float weight) { return weight; }),
         Writes::ActiveLayer},
        {"add",
         "Add to a bone's weight, or take from it.",
         {bones, Parameter::number("weight", 0.1, -10, 10, "How much to add; negative to subtract").draggedTo(1)},
         combining("weight", [](float now, float weight) { return now + weight; }),
         Writes::ActiveLayer},
        {"scale",
         "Multiply a bone's weight.",
         {bones, Parameter::number("factor", 1.25, 0, 10, "What to multiply by").draggedTo(2)},
         combining("factor", [](float now, float factor) { return now * factor; }),
         Writes::ActiveLayer},
        {"levels",
         "Stretch a range of a bone's weights to 0..1.",
         {bones, Parameter::number("low", 0, 0, 1, "This and less become 0"),
          Parameter::number("high", 1, 0, 1, "This and more become 1"),
          Parameter::number("gamma", 1, 0.1, 10, "Above 1 raises the weights between").draggedTo(3)},
         levels,
         Writes::ActiveLayer},
        {"invert",
         "Turn a bone's weight w into 1 - w: in the selection or, with none, where the bone has weight.",
         {bones},
         invert,
         Writes::ActiveLayer},
    };
}

}  // namespace sinew
