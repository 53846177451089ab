#include "ui/actions/operation_commands.h"

#include <QApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMenu>
#include <QVBoxLayout>

#include "core/session/edited_side.h"
#include "core/session/table.h"
#include "ui/actions/operation_menus.h"
#include "ui/panels/adjust_panel.h"
#include "ui/panels/bone_mapping.h"
#include "ui/panels/parameter_form.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace sinew {
namespace {

/// Puts the chosen bones for `@`, and takes out the keys to ask for.
Step resolve(const Operation& operation, const MenuEntry& entry, Editor& editor, std::vector<std::string>& asked) {
    Step step{operation.name, {}};
    for (const auto& [key, value] : parseStep(entry.step).arguments) {
        if (value == "?") {
            asked.push_back(key);
        } else if (value == "$") {
            step.with(key, editor.settings().brush.weight);
        } else if (value == "%") {
            step.withSwitch(key, editor.settings().brush.symmetry != Symmetry::Off);
        } else if (value == "~") {
            // A Mirror edits the side that it does not read.
            const int side = sideLastEdited(editor.document().history(), [&](const std::string& label) {
                return qt(label).startsWith(entry.label);
            });
            step.with(key, side < 0 ? "right" : "left");
        } else if (value != "@") {
            step.with(key, value);
        } else {
            const Parameter& parameter = *std::ranges::find(operation.parameters, key, &Parameter::name);

            Channels channels =
                (entry.flags & MenuEntry::Paints) != 0 ? editor.paintedChannels() : editor.chosenChannels();
            if (!parameter.repeats && !channels.empty()) channels.resize(1);
            for (const Channel channel : channels) step.with(key, editor.state().nameOf(channel));
        }
    }
    return step;
}

/// What a dialog offers first: the active bone, or the largest skinned mesh that has no part in the selection.
std::string likelyName(Parameter::Type type, const Editor& editor) {
    const State& state = editor.state();
    if (type == Parameter::Type::Bone && editor.hasBones()) return state.nameOf(editor.activeBone());
    if (type != Parameter::Type::Mesh) return {};
    const auto rank = [&](const Instance& instance) {
        const Range vertices = state.surface().meshes[instance.mesh].vertices;
        VertexId first = vertices.begin;
        while (first < vertices.end && !state.selection.isSelected(first)) ++first;
        return std::tuple(instance.skinned(), first == vertices.end, vertices.size());
    };
    return std::ranges::max_element(state.skeleton->instances, {}, rank)->name;
}

bool askFor(const Operation& operation, const QString& title, Editor& editor, const std::vector<std::string>& keys,
            Step& step) {
    std::vector<Parameter> parameters;
    for (const Parameter& parameter : operation.parameters) {
        const bool asked = std::ranges::contains(keys, parameter.name);
        if (asked && parameter.type >= Parameter::Type::Bone && namesFor(parameter.type, editor.state()).empty()) {
            editor.warn(QApplication::translate("Operations", "%1: there is none to choose from yet.").arg(title));
            return false;
        }
        if (!asked) continue;
        parameters.push_back(parameter.required());
        parameters.back().preset = parameter.preset;
        if (const std::string name = likelyName(parameter.type, editor);
            !name.empty() && !std::ranges::contains(step.arguments, name, &Step::Argument::value))
            step.with(parameter.name, name);
    }
    if (parameters.size() == 1 && parameters.front().type == Parameter::Type::Path) {
        const QString path = choosePath(parameters.front(), title);
        step.with(parameters.front().name, path.toStdString());
        return !path.isEmpty();
    }
    QDialog dialog(QApplication::activeWindow());
    dialog.setWindowTitle(title);
    dialog.setMinimumWidth(360);
    auto* form = new ParameterForm(parameters, step, editor.state());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(paragraph(translated(operation.help)));
    layout->addWidget(form);
    layout->addWidget(buttons);
    if (dialog.exec() != QDialog::Accepted) return false;
    step = form->step();
    return true;
}

void run(const Operation& operation, const MenuEntry& entry, Editor& editor, AdjustPanel& adjust) {
    editor.interrupt();
    QString label = QString(entry.label).remove(QChar(0x2026));
    // "None" says nothing once it is out of its menu.
    if (const QString verb = titled(operation.name); !label.contains(verb) &&
                                                     !parseStep(entry.step).arguments.empty() &&
                                                     entry.id.startsWith(qt(operation.name) + "."))
        label = verb + ": " + label;
    std::vector<std::string> asked;
    Step step = resolve(operation, entry, editor, asked);
    if (!asked.empty() && !askFor(operation, label, editor, asked, step)) return;
    const bool renames = std::ranges::contains(operation.parameters, "rename", &Parameter::name) &&
                         std::ranges::contains(operation.parameters, "to", &Parameter::name);
    if (renames && editor.hasBones() && !askAboutUnmatchedBones(editor, step)) return;
    const bool offers =
        operation.writes != Writes::NoWeights || (entry.flags & (MenuEntry::Adjustable | MenuEntry::AdjustsGiven)) != 0;
    if (editor.perform(label, step) && offers)
        adjust.offer(label, operation, step, (entry.flags & MenuEntry::Adjustable) != 0);
}

}  // namespace

void addOperationCommands(Actions& actions, Editor& editor, AdjustPanel& adjust,
                          const std::map<std::string, QMenu*>& menus) {
    for (const auto& [parent, submenu, entries] : operationMenus()) {
        QMenu* menu = submenu.isEmpty() ? menus.at(parent) : menus.at(parent)->addMenu(submenu);
        for (const MenuEntry& entry : entries) {
            const Operation& operation = operationNamed(parseStep(entry.step).name);
            if ((entry.flags & MenuEntry::StartsGroup) != 0) menu->addSeparator();
            menu->addAction(
                actions.add({entry.id, entry.label, translated(operation.help), entry.keys},
                            [&operation, entry, &editor, &adjust] { run(operation, entry, editor, adjust); }));
        }
    }
}

}  // namespace sinew
