#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace sinew {

/// Puts English text into the user's language. Set it before any thread starts; without one, text stays English.
using Translator = std::string (*)(const char* english);
void useTranslator(Translator translator);

std::string phraseOf(const char* english, std::initializer_list<std::string_view> parts);

/// Text for the user: `english`, translated, with %1 to %9 replaced by `parts`. Give it a literal, so that
/// tools/translations.py finds it.
template <typename... Parts>
std::string phrase(const char* english, const Parts&... parts) {
    return phraseOf(english, {std::string_view(parts)...});
}

}  // namespace sinew
