#pragma once

#include <string>

namespace sinew {

/// What must be set before the QApplication is made.
void prepareApplication();

/// Opens the window, on `file` if that is not empty, and returns the exit status when it closes.
/// Throws Error if there is no display.
int runWindow(char* program, const std::string& file, bool sample, const char* version);

}  // namespace sinew
