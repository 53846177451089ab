#include "core/base/phrase.h"

namespace sinew {
namespace {

Translator& currentTranslator() {
    static Translator translator = [](const char* english) { return std::string(english); };
    return translator;
}

}  // namespace

void useTranslator(Translator translator) { currentTranslator() = translator; }

std::string phraseOf(const char* english, std::initializer_list<std::string_view> parts) {
    const std::string pattern = currentTranslator()(english);
    std::string text;
    for (size_t at = 0; at < pattern.size(); ++at) {
        const size_t part = pattern[at] == '%' ? size_t(pattern[at + 1] - '1') : parts.size();
        if (part < parts.size()) {
            text += parts.begin()[part];
            ++at;
        } else {
            text += pattern[at];
        }
    }
    return text;
}

}  // namespace sinew
