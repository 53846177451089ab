#include "core/ops/catalogue.h"

namespace sinew {
namespace {

/// An operation that paints the named bones with `changeFor(value, reach)`, all at once.
auto painting(const char* valueName, Change (*changeFor)(float, float)) {
    return [=](State& state, const Arguments& arguments, Progress&) {
        const std::vector<BoneId> bones = arguments.ids("bone", state);
        const float value = arguments.number(valueName);
        const WriteRule rule = state.writeRule();
        const WriteRule::Target target = rule.target(bones, state.weights);
        return Report::of(
            rewrite(state.weights, *state.topology, state.reached(bones.front()), [&](const Reached& reached, Row& row) {
                return rule.paint(reached.point, row, target, changeFor(value, reached.amount));
            }));
    };
}

}  // namespace

Operations setOperations() {
    const Parameter bones = Parameter::bone("bone", "The bone or mask; several make it Multi-Paint").repeated().required();
    return {
        {"set",
         "Set a bone's weight.",
         {bones, Parameter::number("weight", 1, 0, 1, "The new weight; of several bones, their sum")},
         painting("weight", Change::towards),
         {{"Weights", "Set Weight", "bone=@", "Ctrl+Shift+W"}},
         true, true},
        {"add",
         "Add to a bone's weight, or take from it.",
         {bones, Parameter::number("weight", 0.1, -10, 10, "How much to add; negative to subtract").draggedTo(1)},
         painting("weight", [](float weight, float reach) { return Change::by(weight * reach); }),
         {{"Weights", "Add Weight", "bone=@", ""}},
         true, true},
        {"scale",
         "Multiply a bone's weight.",
         {bones, Parameter::number("factor", 1.25, 0, 10, "What to multiply by").draggedTo(2)},
         painting("factor", [](float factor, float reach) { return Change{glm::mix(1.0f, factor, reach), 0}; }),
         {{"Weights", "Scale Weight", "bone=@", ""}},
         true, true},
    };
}

}  // namespace sinew
