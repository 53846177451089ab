#pragma once

#include <string>

#include "core/rig/ids.h"

namespace sinew {

/// Where a mesh belongs in its file's assembly. It goes by names, so that it can be saved.
struct MeshPlace {
    std::string character;
    /// 0 is the most detailed. A mesh with none is worn at every level.
    uint32_t lod = kNone;
    /// Of a group's outfits, one is worn at a time. A mesh in no group is worn with all.
    std::string group;
    std::string outfit;

    bool operator==(const MeshPlace&) const = default;
};

}  // namespace sinew
