#pragma once

#include "tests/support/rigs.h"

namespace sinew::testing {

/// A row of the table in docs/painting.md. The bones are A, B, C and D, and A is the parent of the others.
struct WorkedExample {
    std::vector<float> before;
    std::vector<std::string> setUp;  ///< Steps.
    std::string painted;             ///< "B", or "BC" for Multi-Paint.
    bool adds;
    float weight;
    std::vector<float> off;  ///< With Auto Normalize off,
    std::vector<float> on;   ///< and on.

    /// One small square whose corners all have the weights `before`.
    RigBuilder rig() const;
    std::vector<std::string> stepsBefore(bool autoNormalize) const;
    /// Empty for the row that paints nothing.
    std::string step() const;
};

const std::vector<WorkedExample>& workedExamples();
/// The stored weights of a vertex, for each bone.
std::vector<float> storedAt(const State& state, VertexId vertex);

}  // namespace sinew::testing
