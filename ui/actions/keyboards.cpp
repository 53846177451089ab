#include "ui/actions/keyboards.h"

#include <string_view>

namespace sinew {
namespace {

/// By a PC keyboard's scan code, with a space for a key that has no character.
constexpr std::string_view kUsKeys = "  1234567890-=  QWERTYUIOP[]  ASDFGHJKL;'` \\ZXCVBNM,./";

/// 0 if it has none.
char usCharacterAt(const QKeyEvent& event) {
#if defined(Q_OS_WIN)
    const quint32 code = event.nativeScanCode();
#elif defined(Q_OS_MACOS)
    const quint32 code = 0;  // Qt gives none there.
#else
    const quint32 code = event.nativeScanCode() - 8;
#endif
    return code < kUsKeys.size() && kUsKeys[code] != ' ' ? kUsKeys[code] : '\0';
}

}  // namespace

QKeySequence onUsKeyboard(const QKeyEvent& event) {
    const Qt::KeyboardModifiers held = event.modifiers() & ~Qt::KeypadModifier;
    const auto with = [](Qt::KeyboardModifiers modifiers, char key) {
        return QKeyCombination(modifiers, Qt::Key(key));
    };
    if (event.key() == Qt::Key_Plus && held.testFlag(Qt::ControlModifier)) return with(held & ~Qt::ShiftModifier, '=');
    if (event.modifiers().testFlag(Qt::KeypadModifier))
        return event.key() == Qt::Key_Comma ? with(held, '.') : QKeySequence();
    const char character = usCharacterAt(event);
    // Letters that are Latin go by what is printed on them, wherever they are.
    const bool goesByPlace = event.key() > Qt::Key_AsciiTilde ||
                             (!QChar::isLetter(event.key()) && std::string_view("1234567890[]").contains(character));
    if (character == '\0' || !goesByPlace) return {};
    if (held.testFlag(Qt::ShiftModifier) && (character == ',' || character == '.'))
        return with(held & ~Qt::ShiftModifier, character == ',' ? '<' : '>');
    return with(held, character);
}

QString freeOnMac(const QString& keys) {
    // Qt's Ctrl is the Command key there, and its Meta the Control key.
    if (keys == "Ctrl+Space") return "Alt+Space";
    return keys == "Ctrl+H" ? "Meta+H" : keys;
}

}  // namespace sinew
