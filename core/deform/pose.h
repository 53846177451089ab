#pragma once

#include <map>

#include "core/rig/ids.h"
#include "core/rig/transform.h"

namespace sinew {

/// What a pose starts from, before any bone is moved by hand.
struct PoseBase {
    enum class Kind : uint8_t { Saved, Bind, Clip };

    Kind kind = Kind::Saved;
    uint32_t clip = 0;
    double seconds = 0;

    bool operator==(const PoseBase&) const = default;
};

enum class SkinningMethod : uint8_t { AsInFile, Linear, DualQuaternion };

/// Never reaches the model's file.
struct Pose {
    PoseBase base;
    std::map<NodeId, Transform> offsets;  ///< On top of the base, in each node's own space.
    std::map<uint32_t, float> morphs;     ///< In place of the base's weights for those targets.
    SkinningMethod skinning = SkinningMethod::AsInFile;

    bool operator==(const Pose&) const = default;

    Transform offsetOf(NodeId node) const {
        const auto found = offsets.find(node);
        return found == offsets.end() ? Transform{} : found->second;
    }
    void setOffset(NodeId node, const Transform& offset) {
        offsets[node] = offset;
        if (offset == Transform{}) offsets.erase(node);
    }
};

}  // namespace sinew
