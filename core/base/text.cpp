#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/phrase.h"

namespace sinew {
namespace {

size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::ranges::iota(row, 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string inQuotes(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') result += '\\';
        result += letter;
    }
    return result + '"';
}

std::string numberText(float value) { return std::format("{}", value); }
std::string numberText(double value) { return std::format("{}", value); }
std::string fixedText(double value, int decimals) { return std::format("{:.{}f}", value, decimals); }

std::optional<double> parseNumber(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = readNumber(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::string counted(size_t count, std::string_view one, std::string_view many) {
    return std::to_string(count) + " " + phrase(std::string(count == 1 ? one : many).c_str());
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
    return parts | std::views::join_with(separator) | std::ranges::to<std::string>();
}

std::string someNames(std::vector<std::string> names) {
    constexpr size_t kMaxNamed = 6;
    const size_t more = names.size() - std::min(names.size(), kMaxNamed);
    names.resize(names.size() - more);
    for (std::string& name : names) name = inQuotes(name);
    return joined(names, ", ") + (more > 0 ? phrase(" and %1 more", std::to_string(more)) : "");
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    parts.push_back(text);
    return parts;
}

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        text.remove_prefix(lines.emplace_back(text.substr(0, text.find_first_of("\r\n"))).size());
        text.remove_prefix(std::min<size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
    }
    return lines;
}

std::string lowerAscii(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = char(letter - 'A' + 'a');
    }
    return lower;
}

void requireOneLine(std::string_view name) {
    if (name.empty() || std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; }))
        throw Error(phrase("the name must be one line of text"));
}

size_t indexOfName(std::span<const std::string> names, std::string_view name, std::string_view kind) {
    if (const auto found = std::ranges::find(names, name); found != names.end()) return found - names.begin();

    constexpr size_t kLongestCompared = 100;
    name = name.substr(0, kLongestCompared);
    std::string message = phrase("there is no %1 %2", phrase(std::string(kind).c_str()), inQuotes(name));
    const std::string wanted = lowerAscii(name);
    const auto nearest = std::ranges::min_element(names, {}, [&](const std::string& candidate) {
        const std::string lower = lowerAscii(candidate.substr(0, kLongestCompared));
        // A name without its namespace is closer than any misspelling.
        return std::pair(!lower.ends_with(wanted), editDistance(wanted, lower));
    });
    if (nearest != names.end()) message += phrase("; did you mean %1?", inQuotes(*nearest));
    throw Error(message);
}

std::string UniqueNames::claim(std::string name, const std::string& ifEmpty) {
    std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
    if (name.empty()) name = ifEmpty;
    std::string unique = name;
    for (size_t copy = 2; taken_.contains(unique) || (unique != name && reserved_.contains(unique)); ++copy) {
        // Counting from 2 for each of thousands of namesakes would take quadratic time.
        constexpr size_t kMaxTries = 100;
        unique = name + "#" + std::to_string(copy < kMaxTries ? copy : kMaxTries + serial_++);
    }
    taken_.insert(unique);
    return unique;
}

}  // namespace sinew
