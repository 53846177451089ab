#pragma once

#include "ui/actions/actions.h"

class QMenu;
class QToolBar;

namespace sinew {

class Viewport;

/// Each registers a family of commands, and puts them where they are shown.
void addToolCommands(Actions& actions, Editor& editor, Viewport& viewport, QMenu& menu, QToolBar& bar);
void addBoneCommands(Actions& actions, Editor& editor, QMenu& menu);
void addViewCommands(Actions& actions, Editor& editor, Viewport& viewport, QMenu& menu);

}  // namespace sinew
