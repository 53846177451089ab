#pragma once

#include <gmock/gmock.h>

#include "tests/support/places.h"
#include "tests/support/rigs.h"

namespace sinew::testing {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pointwise;

/// The message of the Error that `job` throws; empty if it throws none.
template <typename Job>
std::string refusalOf(Job job) {
    try {
        job();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

inline std::string refusalOf(State state, const std::vector<std::string>& steps) {
    return refusalOf([&] { run(state, steps); });
}

inline Model modelOf(std::string bytes, const Path& path = "model") {
    return orThrow(readModel(std::move(bytes), path));
}

inline Saved save(const Model& model, const Path& path) {
    Progress unwatched;
    return orThrow(saveModel(model.origin, model.state, path, unwatched));
}

/// A step with one argument, which is a file.
inline std::string withFile(const std::string& name, const char* key, const Path& path) {
    return Step{name, {}}.with(key, utf8Of(path)).text();
}

/// Where the pose of `state` puts a vertex of the first mesh, by the file's number.
inline glm::vec3 posedAt(const State& state, uint32_t number) {
    return state.posedSurface().position(state.surface().vertexOf(0, number));
}

/// The most that any vertex's shares differ.
inline float largestShareDifference(const State& a, const State& b) {
    float largest = 0;
    for (VertexId vertex = 0; vertex < a.weights.size(); ++vertex) {
        largest = std::max(largest,
                           largestDifference(a.rules.sharesOf(a.weights[vertex]), b.rules.sharesOf(b.weights[vertex])));
    }
    return largest;
}

}  // namespace sinew::testing

#define EXPECT_AT(position, x, y, z) EXPECT_LT(glm::distance(position, glm::vec3(x, y, z)), 1e-4f)
