#include "core/check/open_seams.h"

#include "core/base/text.h"

namespace sinew {
namespace {

bool movesALipOrLid(const std::string& name) {
    return std::ranges::any_of(std::array{"lip", "lid", "jaw", "mouth", "beak", "mandib", "chin"},
                               [lower = lowerAscii(name)](const char* word) { return lower.contains(word); });
}

/// The slit of a closed mouth has the shape of a seam. But its two sides are on bones of their own.
bool isMeantToPart(const State& state, const SeamPair& pair) {
    std::pair<float, BoneId> onlyA(0, kNone);
    std::pair<float, BoneId> onlyB(0, kNone);
    forEachOfEither(state.rules.sharesOf(state.weights[pair.a]), state.rules.sharesOf(state.weights[pair.b]),
                    [&](BoneId bone, float a, float b) {
                        if (a - b > onlyA.first) onlyA = {a - b, bone};
                        if (b - a > onlyB.first) onlyB = {b - a, bone};
                    });
    if (onlyA.second == kNone || onlyB.second == kNone) return false;
    const Skeleton& skeleton = *state.skeleton;
    const bool related =
        skeleton.isAncestor(onlyA.second, onlyB.second) || skeleton.isAncestor(onlyB.second, onlyA.second);
    const bool oneMesh = state.surface().meshOf(pair.a) == state.surface().meshOf(pair.b);
    return (oneMesh && !related && std::min(onlyA.first, onlyB.first) > 0.4f) ||
           movesALipOrLid(state.nameOf(onlyA.second)) || movesALipOrLid(state.nameOf(onlyB.second));
}

}  // namespace

std::vector<std::pair<VertexId, VertexId>> findOpenSeams(const State& state) {
    const std::vector<VertexId>& pointOf = state.topology->pointOf;
    const std::vector<VertexId>& placeOf = state.rig->coincident;
    std::vector<SeamPair> open;
    std::set<VertexId> parting;
    for (const SeamPair& pair : state.assembly->seams()) {
        if (pair.along == kNone || pointOf[pair.a] == pointOf[pair.b] || !state.isSkinned(pair.a) ||
            !state.isSkinned(pair.b))
            continue;
        open.push_back(pair);
        if (isMeantToPart(state, pair)) parting.insert(placeOf[pair.a]);
    }
    // One place alone that parts is a tear. A slit is longer, and fades out at its corners.
    std::set<VertexId> slit;
    for (const SeamPair& pair : open) {
        if (parting.contains(pair.along)) slit.insert(placeOf[pair.a]);
    }
    std::set<std::pair<VertexId, VertexId>> pairs;
    for (const SeamPair& pair : open) {
        if (!slit.contains(placeOf[pair.a]) && !(parting.contains(placeOf[pair.a]) && slit.contains(pair.along)))
            pairs.insert(std::minmax(pointOf[pair.a], pointOf[pair.b]));
    }
    return {std::from_range, pairs};
}

}  // namespace sinew
