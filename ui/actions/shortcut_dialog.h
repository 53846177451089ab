#pragma once

#include "ui/actions/actions.h"

namespace sinew {

/// Lets the rigger choose a key preset, and change any shortcut.
void editShortcuts(Actions& actions, Editor& editor, QWidget* parent);

}  // namespace sinew
