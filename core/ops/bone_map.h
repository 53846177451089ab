#pragma once

#include "core/ops/operation.h"

namespace sinew {

/// For each of `names`, the bone of that name; or else the only one that matches apart from namespace,
/// case and punctuation; or else kNone.
std::vector<BoneId> matchBones(std::span<const std::string> names, const Skeleton& skeleton);

/// The two parameters with which a step corrects that.
std::vector<Parameter> withRenaming(std::vector<Parameter> parameters);
std::vector<BoneId> matchBones(std::span<const std::string> names, const State& state, const Arguments& arguments);

/// "a", "b" and 3 more.
std::string someNames(std::vector<std::string> names);

}  // namespace sinew
