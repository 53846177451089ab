#pragma once

#include <nlohmann/json.hpp>

#include "core/base/limits.h"
#include "core/base/phrase.h"

namespace sinew {

using Json = nlohmann::ordered_json;

/// Throws Error for bad syntax, or for nesting deep enough to overflow the stack.
Json parseJson(std::string_view text);

/// Runs `job`, turning the library's exceptions for a missing or mistyped member into an Error.
template <typename Job>
auto withJsonErrors(Job job) {
    try {
        return job();
    } catch (const Json::exception& error) {
        const std::string_view text = error.what();
        throw Error(phrase("its JSON is malformed: %1", std::string(text.substr(text.find(']') + 2))));
    }
}

/// A member, or null; so that optional members can be looked into without a test at each level.
const Json& memberOf(const Json& object, const char* key);
/// A whole number from 0, or `otherwise` if the member is absent. Throws Error for anything else.
size_t countOf(const Json& object, const char* key, std::optional<size_t> otherwise = std::nullopt);
/// A string member, or "".
std::string textOf(const Json& object, const char* key);

}  // namespace sinew
