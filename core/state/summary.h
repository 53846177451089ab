#pragma once

#include "core/state/state.h"

namespace sinew {

/// A bone of the trunk to start painting with: of those that carry much of the body, the most central.
BoneId trunkBone(const State& state);

/// The deforming bone with the largest share of a vertex of an instance; kNone if it has none.
BoneId strongestBone(const State& state, InstanceId instance, VertexId vertex);

/// The most deforming bones that any of `vertices` has.
uint32_t mostInfluences(const State& state, Range vertices);

/// A sentence for each mesh that has changed, and that several instances show.
std::vector<std::string> notesOnSharedWeights(const State& before, const State& after);

/// "Body 1204": the mesh and the file's own number.
std::string vertexLabel(const State& state, VertexId vertex);

/// By bone: turning it would move nothing, as with an IK target or an end marker. `usage` is by countVerticesByBone().
std::vector<bool> idleBones(const Skeleton& skeleton, std::span<const uint32_t> usage);

}  // namespace sinew
