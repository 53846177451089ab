#pragma once

#include <glm/vec3.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// An operation's name and its arguments as text: one argument of `sinew edit`, or one line of a step file.
struct Step {
    struct Argument {
        std::string key;  ///< Empty for a bare word.
        std::string value;

        bool operator==(const Argument&) const = default;
    };

    std::string name;
    std::vector<Argument> arguments;

    bool operator==(const Step&) const = default;

    /// Each adds an argument.
    Step& with(std::string key, std::string value);
    Step& with(std::string key, float value);
    Step& with(std::string key, glm::vec3 value);
    Step& withSwitch(std::string key, bool on) { return with(std::move(key), on ? "on" : "off"); }
    void remove(std::string_view key);

    /// What parseStep() reads back as this step.
    std::string text() const;
};

/// Throws Error if there is no name or a quote is left open. A `#` that starts a word starts a comment.
Step parseStep(std::string_view text);

struct NumberedStep {
    Step step;
    std::string place;  ///< For messages: "steps.txt, line 3".
};

/// One step to a line, in UTF-8. Blank lines and comments are skipped. Throws Error, naming the line.
std::vector<NumberedStep> parseStepFile(std::string_view text, const std::string& fileName);

}  // namespace sinew
