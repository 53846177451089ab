#pragma once

#include <map>

#include "core/base/files.h"
#include "core/base/lazy.h"

namespace sinew {

/// Finds the images that a model names, even if its folder has been moved or rearranged since.
class TextureFinder {
public:
    explicit TextureFinder(Path folder) : folder_(std::move(folder)) {}

    /// The image's content; empty if it is not found. Where the name leads nowhere, it looks under the model's folder
    /// and in the texture folders beside that, in any case and for any common format.
    std::string find(std::string name) const;

private:
    Path folder_;
    Lazy<std::multimap<std::string, Path>> images_;  // By stem, in lower case; the nearest first.
};

}  // namespace sinew
