#pragma once

#include "ui/actions/actions.h"

class QMenu;

namespace sinew {

class AdjustPanel;

/// Makes a command of every menu entry in the table of operations. `menus` are by their names in the table.
void addOperationCommands(Actions& actions, Editor& editor, AdjustPanel& adjust,
                          const std::map<std::string, QMenu*>& menus);

}  // namespace sinew
