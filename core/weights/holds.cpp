#include "core/weights/holds.h"

#include "core/base/phrase.h"
#include "core/base/text.h"

namespace sinew {
namespace {

std::string reason(Hold hold) {
    switch (hold) {
        case Hold::RestIsLocked:
            return phrase("the rest of the weight is locked. Unlock a bone there to take from it.");
        case Hold::NoTaker: return phrase("no bone can take the weight. Unlock a neighbouring bone or choose a sink.");
        case Hold::TakersAreFull:
            return phrase("the unlocked bones are already at 1. Turn on Auto Normalize or unlock another.");
        case Hold::InfluenceLimit:
            return phrase("the influence limit is reached. Unlock a bone there or raise the limit.");
        case Hold::TooFaintToJoin: return phrase("at the influence limit, a new bone needs 0.01 to push another out.");
        case Hold::LastWeight: return phrase("a vertex keeps its last weight. Turn on Auto Normalize to pass it on.");
        case Hold::NothingToScale:
            return phrase("Multi-Paint has no weight to scale there. Paint one of the bones first.");
        case Hold::NothingProposed: return phrase("only locked bones would get the weight. Unlock one of them.");
        case Hold::NotInSkin:
            return phrase("the file cannot bind that mesh to this bone. Paint a bone of its own skin.");
        case Hold::None: break;
    }
    return "";
}

}  // namespace

void Tally::add(const Tally& other) {
    reached += other.reached;
    changed += other.changed;
    for (size_t hold = 0; hold < held.size(); ++hold) held[hold] += other.held[hold];
}

std::vector<std::string> Tally::explanations() const {
    std::vector<std::string> sentences;
    for (size_t hold = 1; hold < held.size(); ++hold) {
        // The rim of most strokes is that faint, and nobody misses it.
        if (Hold(hold) == Hold::TooFaintToJoin && changed > 0) continue;
        if (held[hold] > 0)
            sentences.push_back(phrase("%1 held back: %2", countedVertices(held[hold]), reason(Hold(hold))));
    }
    return sentences;
}

}  // namespace sinew
