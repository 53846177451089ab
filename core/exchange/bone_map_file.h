#pragma once

#include <map>

#include "core/base/files.h"

namespace sinew {

/// For each bone of a source, the name of its partner; empty if it is to have none.
using BoneMap = std::map<std::string, std::string>;

/// Throws Error.
BoneMap readBoneMap(const Path& path);
std::string boneMapText(const BoneMap& map);

}  // namespace sinew
