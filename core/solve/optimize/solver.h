#pragma once

#include "core/base/progress.h"
#include "core/solve/optimize/training.h"
#include "core/weights/write_rule.h"

namespace sinew {

/// Dabs pile up, so each need only go a part of the way.
enum class Effort : uint8_t { Whole, Dab };

/// Shares for each of `points`, which are sorted, with which the surface stretches, creases and shrinks less over the
/// poses of `training`. A row is empty where nothing can be gained, or nothing may change.
///
/// It is close to Thiery and Eisemann's ARAPLBS (2018): turns are fitted to the posed surface, and then each point's
/// shares to those turns, again and again.
std::vector<Row> optimizeShares(const SkinView& skin, const WriteRule& rule, const Training& training,
                                std::span<const VertexId> points, Effort effort, Progress& progress);

}  // namespace sinew
