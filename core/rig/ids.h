#pragma once

#include <cstdint>

#include "core/base/id.h"

namespace sinew {

/// Counts through all meshes, in an order that keeps neighbours close. Not the file's numbering.
using VertexId = Id<struct VertexTag>;
using MeshId = Id<struct MeshTag>;
/// A mesh's id is that of its first instance too.
using InstanceId = Id<struct InstanceTag, MeshId>;
using NodeId = Id<struct NodeTag>;
using CharacterId = Id<struct CharacterTag>;
using BoneId = Id<struct BoneTag>;
/// Counts from the bottom of the stack.
using LayerId = Id<struct LayerTag>;
using MaskId = Id<struct MaskTag>;

struct Range {
    uint32_t begin = 0;
    uint32_t end = 0;

    uint32_t size() const { return end - begin; }
    bool contains(uint32_t index) const { return index >= begin && index < end; }
};

}  // namespace sinew
