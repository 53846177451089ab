#pragma once

#include <optional>

#include "core/base/progress.h"
#include "core/state/state.h"

namespace sinew {

/// Errors first, then warnings.
enum class ProblemKind : uint8_t {
    Malformed,
    Unweighted,
    Unnormalized,
    LostFalloff,
    TooManyInfluences,
    TornSeam,
    Spike,
    Island,
    Collapse,
    Stretch
};
inline constexpr std::array<std::string_view, 10> kProblemNames{
    "malformed", "unweighted", "unnormalized", "lost-falloff", "too-many-influences",
    "torn-seam", "spike",      "island",       "collapse",     "stretch"};

/// One fault, at one or more vertices.
struct Problem {
    ProblemKind kind = ProblemKind::Unweighted;
    std::vector<VertexId> vertices;  ///< With all their copies.
    VertexId worst = kNone;
    std::vector<BoneId> bones;  ///< At the worst vertex; the one at fault, or the strongest, first.
    std::string detail;         ///< "up to 12.5 mm out of line"
    float severity = 0;         ///< Orders problems of one kind.

    /// Where it shows most.
    Pose pose;
    std::string poseName;
    /// The step that fixes it while its vertices are selected; empty if that takes a rigger's eye.
    std::string fix;

    bool isError() const { return kind <= ProblemKind::TornSeam; }

    std::string title() const;
    /// The title, the detail, the place, the bones and the pose.
    std::string sentence(const State& state) const;
};

/// Scans the weights, and the deformation in the saved poses, the clips' extremes and generated bends.
/// `mostInfluences` is what the target engine takes. Sorted by kind, and then the worst first.
std::vector<Problem> findProblems(const State& state, uint32_t mostInfluences, Progress& progress);

}  // namespace sinew
