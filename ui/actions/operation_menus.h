#pragma once

#include <QString>
#include <string>
#include <vector>

namespace sinew {

/// One way to start an operation from the window.
struct MenuEntry {
    enum Flag : uint8_t {
        StartsGroup = 1,
        Adjustable = 2,    ///< Its parameters are offered for adjusting after it has run.
        AdjustsGiven = 4,  ///< Only those that the step gives are.
        Paints = 8,        ///< Several bones are Multi-Paint to it, so it gets them only when that is on.
    };

    /// Users' shortcuts are saved under it, so it never changes.
    QString id;
    QString label;
    /// `key=@` stands for the chosen bones, `key=$` for the brush's weight, and `key=~` for the side that was last
    /// edited. `key=%` is on while Symmetry is, and `key=?` asks first.
    std::string step;
    QString keys;
    int flags = 0;
};

struct OperationMenu {
    std::string parent;  ///< One of the menu bar's: "file", "select", "bones", "weights", "layers" or "pose".
    QString submenu;     ///< Empty for the parent itself.
    std::vector<MenuEntry> entries;
};

std::vector<OperationMenu> operationMenus();

}  // namespace sinew
