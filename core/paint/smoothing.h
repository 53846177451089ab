#pragma once

#include "core/state/state.h"

namespace sinew {

/// The mean of the rows of a point's weighted neighbours: of their shares if Auto Normalize is on.
void neighbourMean(const Weights& weights, const WriteRule& rule, VertexId point, Row& mean);

/// Moves all unlocked bones of a point toward its neighbours in `before`. A `partner` on another shell counts as
/// much as all of them.
BlockReason smoothRow(const Weights& before, const WriteRule& rule, const WeightedPoint& reached, Row& row,
                      bool newBones, VertexId partner = kNone);

/// The same for the target's bones alone; the others make way as they do when painting.
BlockReason smoothPainted(const Weights& before, const WriteRule& rule, const WeightedPoint& reached, Row& row,
                          const WriteRule::Painted& target, VertexId partner = kNone);

}  // namespace sinew
