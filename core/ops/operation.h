#pragma once

#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/base/progress.h"
#include "core/base/text.h"
#include "core/ops/arguments.h"
#include "core/state/edit_target.h"

namespace sinew {

/// What an operation has to say for itself.
struct Report {
    std::string summary;
    std::vector<std::string> warnings;
    /// Files to write, with their content. The caller writes them, once it knows that all went well.
    std::vector<std::pair<Path, std::string>> files;
    bool reachedNothing = false;
    /// Errors that it was asked to mend are still there.
    bool leftErrors = false;

    /// How many vertices changed, and what held others back. `obstacles` are told only if none did.
    static Report of(const EditStats& stats, std::vector<std::string> obstacles = {}) {
        if (stats.changed == 0 && !obstacles.empty()) return {phrase("0 vertices changed"), std::move(obstacles)};
        if (stats.reached == 0) return {.summary = phrase("No vertex was reached"), .reachedNothing = true};
        return {phrase("%1 changed", countedVertices(stats.changed)), stats.explanations()};
    }
};

/// One way to start an operation from the window.
struct MenuEntry {
    std::string menu;  ///< "Select", or "Select/Saved" for a submenu.
    std::string label;
    /// The step's arguments. `key=@` stands for the chosen bones, and `key=?` asks first.
    std::string arguments;
    std::string shortcut;
    bool startsGroup = false;
};

/// Everything about one operation, said once. Menus, the adjust panel, steps and `sinew ops` come from this.
struct Operation {
    std::string name;
    std::string help;
    std::vector<Parameter> parameters;
    /// Throws Error to refuse; the state is then thrown away, however far it got.
    std::function<Report(State&, const Arguments&, Progress&)> run;
    std::vector<MenuEntry> entries;
    /// Whether the window offers its parameters for adjusting after it has run.
    bool adjustable = false;
    /// Whether several bones make it Multi-Paint, so that the window passes them only when that is on.
    bool paints = false;
};

using Operations = std::vector<Operation>;

}  // namespace sinew
