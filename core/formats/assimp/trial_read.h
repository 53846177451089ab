#pragma once

#include "core/base/files.h"

namespace sinew {

/// The subcommand that opens one file and says nothing.
inline constexpr const char* kTrialCommand = "try-reading";

/// Names the program that has that subcommand. Until then, no trial is made. Call it before any thread starts.
void useTrialProgram(const std::string& program);

/// Assimp can crash or hang on a damaged file, and would take the open work with it. So another process
/// reads the file first. Throws Error if that one does not survive.
void requireTrialRead(const Path& path);

}  // namespace sinew
