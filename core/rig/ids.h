#pragma once

#include <cstdint>

#include "core/base/id.h"

namespace sinew {

/// Counts through all meshes, in an order that keeps neighbours close. Not the file's numbering.
using VertexId = uint32_t;
using NodeId = uint32_t;
using BoneId = uint32_t;
/// Counts from the bottom of the stack.
using LayerId = Id<struct LayerTag>;
using MaskId = Id<struct MaskTag>;

/// No node, bone, skin or vertex.
inline constexpr uint32_t kNone = UINT32_MAX;

struct Range {
    uint32_t begin = 0;
    uint32_t end = 0;

    uint32_t size() const { return end - begin; }
    bool contains(uint32_t index) const { return index >= begin && index < end; }
};

}  // namespace sinew
