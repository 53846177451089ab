#include "core/base/json.h"

#include "core/base/files.h"
#include "core/base/phrase.h"

namespace sinew {

Json parseJson(std::string_view text) {
    size_t depth = 0;
    bool inString = false;
    for (size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (inString) {
            at += letter == '\\' ? 1 : 0;
            inString = letter != '"';
        } else if (letter == '"') {
            inString = true;
        } else if (letter == '[' || letter == '{') {
            if (++depth > kDeepestNesting) requireAtMost(depth, kDeepestNesting, "levels of nesting");
        } else if ((letter == ']' || letter == '}') && depth > 0) {
            --depth;
        }
    }
    try {
        return Json::parse(text);
    } catch (const Json::parse_error& error) {
        throw Error(error.byte > text.size() ? phrase("it is cut short")
                                             : phrase("its JSON is damaged at byte %1", std::to_string(error.byte)));
    } catch (const Json::out_of_range&) {
        throw Error(phrase("its JSON has a number that is too large"));
    }
}

const Json& memberOf(const Json& object, const char* key) {
    static const Json kNull;
    const auto found = object.find(key);
    return found == object.end() ? kNull : *found;
}

size_t countOf(const Json& object, const char* key, std::optional<size_t> otherwise) {
    const Json& member = memberOf(object, key);
    if (member.is_null() && otherwise) return *otherwise;
    const double value = member.is_number() ? member.get<double>() : -1;
    if (value < 0 || value > double(UINT32_MAX) || value != std::floor(value)) {
        throw Error(phrase("a \"%1\" is missing or out of range", key));
    }
    return size_t(value);
}

std::string textOf(const Json& object, const char* key) {
    const Json& member = memberOf(object, key);
    return member.is_string() ? member.get<std::string>() : "";
}

}  // namespace sinew
