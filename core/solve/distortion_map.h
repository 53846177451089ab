#pragma once

#include "core/solve/distortion.h"

namespace sinew {

/// Stretch and creasing over all poses, as one number from 0 to 1 for each vertex. It is kept up to date at the cost of
/// what has changed.
class DistortionMap {
public:
    const VertexValues& of(const State& state);

private:
    std::optional<State> posed_;  // What the poses were made for.
    std::vector<TestPose> poses_;
    Weights weights_;
    VertexValues values_;
};

}  // namespace sinew
