#pragma once

class QMenuBar;

namespace sinew {

/// Asks for a few letters of any command in the menus, and runs the one that is chosen.
void searchCommands(QMenuBar& menus);

}  // namespace sinew
