#pragma once

#include "core/storage/work.h"

namespace sinew {

// Side files and recovery files are versioned JSON; docs/files.md gives the format.

std::string encodeWork(const Work& work);

/// Both read every version up to this one, and throw Error for a later or damaged file.
Work decodeWork(std::string_view text);
/// Work::model and then its added models, without the rest.
std::vector<std::string> modelsOfWork(std::string_view text);

}  // namespace sinew
