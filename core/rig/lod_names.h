#pragma once

#include <string>

#include "core/rig/ids.h"

namespace sinew {

/// What a name says of its level of detail: `Body_LOD2`, `bodyLod2`, `lod_2_body` or `body_lowpoly`.
struct LodName {
    uint32_t level = kNone;
    bool inWords = false;  ///< Then the level only ranks it.
    std::string stem;      ///< The rest of the name, which the levels of one mesh have in common.
};

LodName parseLodName(const std::string& name);

}  // namespace sinew
