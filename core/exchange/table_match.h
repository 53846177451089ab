#pragma once

#include "core/exchange/weight_table.h"

namespace sinew {

/// A table's weights, on the vertices of a rig.
struct PlacedTable {
    /// Empty for a vertex that the table does not list.
    std::vector<Row> rows;
    /// The meshes whose vertices were found by their positions, since their numbers have changed.
    std::vector<std::string> renumbered;
};

/// `bones` has one of the rig's for each of the table's. Throws Error for a part that fits no mesh.
PlacedTable placeTable(const WeightTable& table, std::span<const BoneId> bones, const State& state);

}  // namespace sinew
