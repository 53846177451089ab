#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/weights/vertex_values.h"

namespace sinew {

/// Painted like a bone, and moves nothing. Copies of a point have the same value.
struct Mask {
    std::string name;  ///< Unique among the masks and the bones.
    bool locked = false;
    VertexValues values;

    bool operator==(const Mask&) const = default;
};

/// What a brush can paint.
using Channel = std::variant<BoneId, MaskId>;
using Channels = std::vector<Channel>;

}  // namespace sinew
