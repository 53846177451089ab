#include "core/weights/edit_stats.h"

#include "core/base/phrase.h"
#include "core/base/text.h"

namespace sinew {
namespace {

std::string sentenceFor(BlockReason reason) {
    switch (reason) {
        case BlockReason::RestIsLocked:
            return phrase("the rest of the weight is locked. Unlock a bone there to take from it.");
        case BlockReason::NoFallbackBone:
            return phrase("no bone can take the weight. Unlock a neighbouring bone or choose a sink.");
        case BlockReason::OthersAreFull:
            return phrase("the unlocked bones are already at 1. Turn on Auto Normalize or unlock another.");
        case BlockReason::InfluenceLimit:
            return phrase("the influence limit is reached. Unlock a bone there or raise the limit.");
        case BlockReason::TooFaintToJoin:
            return phrase("at the influence limit, a new bone needs 0.01 to push another out.");
        case BlockReason::LastWeight:
            return phrase("a vertex keeps its last weight. Turn on Auto Normalize to pass it on.");
        case BlockReason::NothingToScale:
            return phrase("Multi-Paint has no weight to scale there. Paint one of the bones first.");
        case BlockReason::NothingProposed: return phrase("only locked bones would get the weight. Unlock one of them.");
        case BlockReason::LockInComposite:
            return phrase("with the other layers, a locked share would change. Unlock it or raise the limit.");
        case BlockReason::MeshIsLocked:
            return phrase("the mesh is locked, or the one across the seam is. Unlock it in the Meshes tab.");
        case BlockReason::SeamHasHiddenSide:
            return phrase("a seam would open, as its other side is hidden or not shown. Show that too.");
        case BlockReason::SeamIsShared:
            return phrase("another LOD or outfit has this seam too, and would change. Select that too.");
        case BlockReason::NotInSkin:
            return phrase("the file cannot bind that mesh to this bone. Paint a bone of its own skin.");
        case BlockReason::None: break;
    }
    return "";
}

}  // namespace

void EditStats::add(const EditStats& other) {
    reached += other.reached;
    changed += other.changed;
    for (size_t reason = 0; reason < blocked.size(); ++reason) blocked[reason] += other.blocked[reason];
}

std::vector<std::string> EditStats::explanations() const {
    std::vector<std::string> sentences;
    for (size_t reason = 1; reason < blocked.size(); ++reason) {
        // The rim of most strokes is that faint, and nobody misses it.
        if (BlockReason(reason) == BlockReason::TooFaintToJoin && changed > 0) continue;
        if (blocked[reason] > 0)
            sentences.push_back(
                phrase("%1 held back: %2", countedVertices(blocked[reason]), sentenceFor(BlockReason(reason))));
    }
    return sentences;
}

}  // namespace sinew
