#pragma once

#include <memory>
#include <string>

class QObject;

namespace sinew {

class Files;

/// What must be set before the QApplication is made.
void prepareApplication();

/// While it lives, models that macOS sends to the program are opened.
std::unique_ptr<QObject> opensFinderFiles(Files& files);

/// Opens the window, on `file` if that is not empty, and returns the exit status when it closes.
/// Throws Error if there is no display.
int runWindow(char* program, const std::string& file, bool sample, const char* version);

}  // namespace sinew
