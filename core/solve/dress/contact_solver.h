#pragma once

#include "core/base/progress.h"
#include "core/solve/dress/covers.h"
#include "core/solve/fit/pose_set.h"
#include "core/weights/write_rule.h"

namespace sinew {

/// A point whose weights may change to keep layers apart.
struct Yielding {
    VertexId point;
    float freedom;  ///< From 0, for one that has to stay, to 1.
    bool isHidden;  ///< Under cloth, so that how it looks does not matter.
};

/// Shares for each of `yielding`, with which the inner side of each of `spots` stays under its cloth in `poses`.
/// It descends on a penalty for every gap that closes, against one for leaving the given weights.
std::vector<Row> keepUnderCloth(const SkinView& skin, const WriteRule& rule, std::span<const CoveredSpot> spots,
                                std::span<const Yielding> yielding, std::span<const TestPose> poses,
                                Progress& progress);

}  // namespace sinew
