#include "app/commands.h"

#include <print>

namespace sinew {

void printProblem(const std::string& text) {
    std::string shown = validUtf8(text);
    std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
    std::println(stderr, "sinew: {}", shown);
}

OpenedModel openAndReport(const std::string& file) {
    Progress unwatched;
    OpenedModel model = orThrow(openModel(pathFromUtf8(file), unwatched));
    for (const std::string& note : model.notes) printProblem(file + ": " + note);
    return model;
}

}  // namespace sinew
