#pragma once

#include "core/ops/operation.h"
#include "core/rig/bone_names.h"

namespace sinew {

/// The two parameters with which a step corrects matchBones().
std::vector<Parameter> withRenaming(std::vector<Parameter> parameters);
std::vector<BoneId> matchBones(std::span<const std::string> names, const State& state, const Arguments& arguments);

}  // namespace sinew
