#pragma once

#include "core/rig/assembly.h"
#include "core/rig/skeleton.h"
#include "core/rig/topology.h"
#include "core/weights/rules.h"

namespace sinew {

/// One set of weights, and the rig that gives them meaning: all that a solver may read. It owns nothing.
struct SkinView {
    const Rig& rig;
    const Skeleton& skeleton;
    const Assembly& assembly;
    const Topology& topology;
    const Rules& rules;
    const Weights& weights;

    const Surface& surface() const { return rig.surface; }
    Row sharesAt(VertexId vertex) const { return rules.sharesOf(weights[vertex]); }
};

/// Each bone's partner across the mirror, or itself: as the rigger has said, by name, or by position.
std::vector<BoneId> oppositeBones(const SkinView& skin, const Mirror& mirror);

/// The bone that gets each bone's weight across the mirror: its partner, or itself on the centre line. One that is on
/// a side and has no partner, such as a pouch's, gives its weight to where its parent's goes.
std::vector<BoneId> mirroredBones(const SkinView& skin, const Mirror& mirror);

}  // namespace sinew
