#pragma once

#include "core/solve/donor.h"

namespace sinew {

struct TakenWeights {
    std::vector<Row> rows;
    /// The points whose match could not be trusted, and which were filled in from their neighbours.
    std::vector<VertexId> filled;
};

/// Weights for `points`, which are sorted, from their `matches` on a body of that size.
TakenWeights takeWeights(const SkinView& skin, std::span<const VertexId> points, std::vector<Donor::Match> matches,
                         Donor::Tolerance tolerance, float bodySize, Progress& progress);

}  // namespace sinew
