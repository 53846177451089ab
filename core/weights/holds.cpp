#include "core/weights/holds.h"

#include "core/base/text.h"

namespace sinew {
namespace {

const char* reason(Hold hold) {
    switch (hold) {
        case Hold::RestIsLocked: return "the rest of the weight is locked. Unlock a bone there to take from it.";
        case Hold::NoTaker: return "no bone can take the weight. Unlock a neighbouring bone or choose a sink.";
        case Hold::TakersAreFull:
            return "the unlocked bones are already at 1. Turn on Auto Normalize or unlock another.";
        case Hold::InfluenceLimit:
            return "the influence limit is reached. Paint at least 0.01, unlock a bone there or raise the limit.";
        case Hold::LastWeight: return "a vertex keeps its last weight. Turn on Auto Normalize to pass it on.";
        case Hold::NothingToScale: return "Multi-Paint has no weight to scale there. Paint one of the bones first.";
        case Hold::NothingProposed: return "only locked bones would get the weight. Unlock one of them.";
        case Hold::NotInSkin: return "the file cannot bind that mesh to this bone. Paint a bone of its own skin.";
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
        if (held[hold] > 0) sentences.push_back(countedVertices(held[hold]) + " held back: " + reason(Hold(hold)));
    }
    return sentences;
}

}  // namespace sinew
