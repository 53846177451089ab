#include "core/ops/step.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/phrase.h"
#include "core/base/text.h"

namespace sinew {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

void skipSpaces(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
    if (text.starts_with('#')) text = {};
}

std::string takeUntil(std::string_view& text, std::string_view stops) {
    const std::string_view taken = text.substr(0, text.find_first_of(stops));
    text.remove_prefix(taken.size());
    return std::string(taken);
}

std::string takeValue(std::string_view& text) {
    if (!text.starts_with('"') && !text.starts_with('\'')) return takeUntil(text, kSpaces);
    const char quote = text.front();
    std::string value;
    for (size_t at = 1; at < text.size(); ++at) {
        if (text[at] == quote) {
            text.remove_prefix(at + 1);
            return value;
        }
        // Any other backslash is itself, as in a Windows path.
        const bool escape = text[at] == '\\' && at + 1 < text.size() && (text[at + 1] == quote || text[at + 1] == '\\');
        value += text[escape ? ++at : at];
    }
    throw Error(phrase("a quote is not closed"));
}

}  // namespace

Step& Step::with(std::string key, std::string value) {
    arguments.push_back({std::move(key), std::move(value)});
    return *this;
}

Step& Step::with(std::string key, float value) { return with(std::move(key), numberText(value)); }

Step& Step::with(std::string key, glm::vec3 value) {
    return with(std::move(key), numberText(value.x) + "," + numberText(value.y) + "," + numberText(value.z));
}

void Step::remove(std::string_view key) {
    std::erase_if(arguments, [&](const Argument& argument) { return argument.key == key; });
}

std::string Step::text() const {
    std::string text = name;
    for (const auto& [key, value] : arguments) {
        const bool plain = !value.empty() && value.find_first_of(" \t\r\n\"'") == std::string::npos;
        text += " " + (key.empty() ? value : key + "=" + (plain ? value : inQuotes(value)));
    }
    return text;
}

Step parseStep(std::string_view text) {
    skipSpaces(text);
    Step step{takeUntil(text, kSpaces), {}};
    if (step.name.empty()) throw Error(phrase("the step is empty"));
    for (skipSpaces(text); !text.empty(); skipSpaces(text)) {
        std::string word = takeUntil(text, " \t\r\n=");
        if (!text.starts_with('=')) {
            step.with("", std::move(word));
            continue;
        }
        if (word.empty()) throw Error(phrase("write key=value with no space around the ="));
        text.remove_prefix(1);
        step.with(std::move(word), takeValue(text));
    }
    return step;
}

std::vector<NumberedStep> parseStepFile(std::string_view text, const std::string& fileName) {
    std::vector<NumberedStep> steps;
    size_t number = 0;
    for (std::string_view line : linesOf(text)) {
        ++number;
        skipSpaces(line);
        if (line.empty()) continue;
        const std::string place = phrase("%1, line %2", fileName, std::to_string(number));
        steps.push_back({orThrow(attempt(place + ": ", [&] { return parseStep(line); })), place});
    }
    return steps;
}

}  // namespace sinew
