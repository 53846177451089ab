#pragma once

#include <QKeyEvent>

namespace sinew {

/// What a key stands for where the layout gives it a character that no shortcut has: such as AZERTY's "é" for 2, the
/// Russian "ф" for A, or the German numpad's comma for the full stop. Empty for all other keys.
QKeySequence onUsKeyboard(const QKeyEvent& event);

/// The keys to use in place of a preset's that macOS keeps for itself.
QString freeOnMac(const QString& keys);

}  // namespace sinew
