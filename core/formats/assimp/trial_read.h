#pragma once

#include <vector>

#include "core/base/files.h"

namespace sinew {

/// The subcommand that opens one file, and then prints a word to show that it is still alive.
inline constexpr const char* kTrialCommand = "try-reading";

/// Sets the program and the arguments that do so, given the file as one more. Until then, no trial is made. Call it
/// before any thread starts.
void useTrialCommand(const std::vector<std::string>& command);

/// Assimp can crash or hang on a damaged file, and would take the open work with it. So another process
/// reads the file first. Throws Error if that one does not survive.
void requireTrialRead(const Path& path);

}  // namespace sinew
