#pragma once

#include "core/base/files.h"

namespace sinew {

/// "hero.fbx.bak" for "hero.fbx".
inline Path backupPath(const Path& path) { return behindLinks(path) += ".bak"; }

/// Call it just before `model`, whose checksum is `old`, is replaced by a version of Sinew's whose checksum is
/// `fresh`. It sees to it that the backup is the last version that Sinew did not write. Throws Error.
void backUpForeignVersion(const Path& model, const std::string& old, const std::string& fresh);

}  // namespace sinew
