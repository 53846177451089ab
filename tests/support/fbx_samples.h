#pragma once

#include <string>

namespace sinew::testing {

/// A small ASCII FBX, in centimetres: a strip of three quads along X on the bones Upper and Lower, and a
/// bone Tip that has no cluster. Its clip turns Lower by 90 degrees about Z in one second.
std::string asciiStrip();

/// `text` with the first `from` replaced. Throws Error if there is none.
std::string replaced(std::string text, const std::string& from, const std::string& to);

}  // namespace sinew::testing
