#pragma once

#include "core/ops/operation.h"
#include "core/rig/bone_names.h"

namespace sinew {

/// The parameters with which a step corrects how bones are matched, and keeps that for another time.
std::vector<Parameter> withRenaming(std::vector<Parameter> parameters);

/// Our bone for each of `names`, or kNone: as the step says, else by name, else by place in their `skeleton`, if known.
std::vector<BoneId> matchBones(std::span<const std::string> names, const Skeleton* skeleton, const State& state,
                               const Arguments& arguments, Report& report);

}  // namespace sinew
