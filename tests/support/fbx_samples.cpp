#include "tests/support/fbx_samples.h"

#include "core/base/error.h"
#include "tests/support/places.h"

namespace sinew::testing {

std::string asciiStrip() { return readFile(projectPath("tests/data/strip.fbx")); }

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    const size_t at = text.find(from);
    if (at == std::string::npos) throw Error("the sample has no " + from);
    return text.replace(at, from.size(), to);
}

}  // namespace sinew::testing
