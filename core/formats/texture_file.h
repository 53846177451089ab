#pragma once

#include "core/base/files.h"

namespace sinew {

/// The content of the image that a model in `folder` names; empty if it is not found. Exporters store the path on
/// the artist's own machine, so it is also looked for beside the model.
std::string findTexture(std::string name, const Path& folder);

}  // namespace sinew
