#include "core/session/stored_settings.h"

#include "core/base/text.h"
#include "core/session/table.h"

namespace sinew {

std::vector<std::string> heldBackByStoredSettings(const State& opened, const State& before, const Step& step,
                                                  const State& after) {
    // Trying it is exact, and needs nothing of each operation.
    const auto differencesWith = [&](const Rules& rules) {
        State freed = before;
        freed.rules = rules;
        Progress unwatched;
        return runStep(freed, step, unwatched) ? freed.weights.differingFrom(after.weights).size() : 0;
    };
    std::vector<std::string> sentences;
    const Rules& rules = before.rules;
    if (rules.mask != kNone && opened.rules.mask != kNone &&
        before.nameOf(rules.mask) == opened.nameOf(opened.rules.mask)) {
        Rules unmasked = rules;
        unmasked.mask = kNone;
        if (const size_t count = differencesWith(unmasked); count > 0) {
            sentences.push_back(
                phrase("%1 held back by the mask %2, which the side file has as the active one. 'options mask=none' "
                       "frees them.",
                       countedVertices(count), inQuotes(before.nameOf(rules.mask))));
        }
    }
    Rules unlimited = rules;
    unlimited.influenceLimit = startingInfluenceLimit(opened.weights);
    if (rules.influenceLimit == opened.rules.influenceLimit && rules.influenceLimit < unlimited.influenceLimit) {
        if (const size_t count = differencesWith(unlimited); count > 0) {
            sentences.push_back(phrase(
                "%1 held back by the influence limit of %2, which is in the side file. 'options limit=%3' frees them.",
                countedVertices(count), std::to_string(rules.influenceLimit),
                std::to_string(unlimited.influenceLimit)));
        }
    }
    return sentences;
}

}  // namespace sinew
