#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace sinew {

/// In double quotes, with a backslash before each quote and backslash.
std::string inQuotes(std::string_view text);

/// The shortest text that reads back as the same number, in any locale.
std::string numberText(float value);
std::string numberText(double value);
std::string fixedText(double value, int decimals);
/// Nothing unless all of `text` is one finite number.
std::optional<double> parseNumber(std::string_view text);

/// "1 vertex", "2 vertices".
std::string counted(size_t count, std::string_view one, std::string_view many);
inline std::string countedVertices(size_t count) { return counted(count, "vertex", "vertices"); }

std::string joined(std::span<const std::string> parts, std::string_view separator);
/// "a", "b" and 3 more.
std::string someNames(std::vector<std::string> names);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Whether they end in LF, CRLF or CR.
std::vector<std::string_view> linesOf(std::string_view text);
std::string lowerAscii(std::string_view text);

/// Throws Error unless `name` can stand in a step: not empty, and with no control character.
void requireOneLine(std::string_view name);

/// The position of `name` in `names`. Otherwise throws an Error that offers the nearest one.
size_t indexOfName(std::span<const std::string> names, std::string_view name, std::string_view kind);

/// Hands out names that are printable, not empty and all different, so that a step can name anything.
class UniqueNames {
public:
    /// `names` are those that will be claimed; no made-up name will take one of them.
    explicit UniqueNames(std::span<const std::string> names) : reserved_(names.begin(), names.end()) {}
    std::string claim(std::string name, const std::string& ifEmpty);

private:
    std::unordered_set<std::string> reserved_;
    std::unordered_set<std::string> taken_;
    size_t serial_ = 0;
};

/// The `name` of each item.
template <typename Items>
std::vector<std::string> namesOf(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.push_back(item.name);
    return names;
}

/// Gives each item a name of its own; one with none is called `kind` and its number.
template <typename Items>
void makeNamesUnique(Items& items, const std::string& kind) {
    UniqueNames unique(namesOf(items));
    for (size_t i = 0; i < items.size(); ++i) items[i].name = unique.claim(items[i].name, kind + std::to_string(i));
}

}  // namespace sinew
