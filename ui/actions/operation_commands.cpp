#include "ui/actions/operation_commands.h"

#include <QApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMenu>
#include <QRegularExpression>
#include <QVBoxLayout>

#include "core/session/table.h"
#include "ui/panels/adjust_panel.h"
#include "ui/panels/bone_mapping.h"
#include "ui/panels/parameter_form.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace sinew {
namespace {

/// "select.by-bone" for Select > By Bone.
QString idOf(const MenuEntry& entry) {
    static const QRegularExpression kUnwanted("[^a-z0-9./ ]");
    return qt(entry.menu + "." + entry.label).toLower().remove(kUnwanted).replace('/', '.').replace(' ', '-');
}

/// Puts the chosen bones for `@`, and takes out the keys to ask for.
Step resolve(const Operation& operation, const MenuEntry& entry, Editor& editor, std::vector<std::string>& asked) {
    Step step{operation.name, {}};
    for (const auto& [key, value] : parseStep(operation.name + " " + entry.arguments).arguments) {
        if (value == "?") {
            asked.push_back(key);
        } else if (value != "@") {
            step.with(key, value);
        } else {
            const Parameter& parameter = *std::ranges::find(operation.parameters, key, &Parameter::name);
            // Several bones mean Multi-Paint to the operations that paint.
            Channels channels = operation.paints ? editor.paintedChannels() : editor.chosenChannels();
            if (!parameter.repeats) channels.resize(1);
            for (const Channel channel : channels) step.with(key, editor.state().nameOf(channel));
        }
    }
    return step;
}

/// What a dialog offers first: the active bone, or the largest skinned mesh that has no part in the selection.
std::string likelyName(Parameter::Type type, const Editor& editor) {
    const State& state = editor.state();
    if (type == Parameter::Type::Bone) return state.nameOf(editor.activeBone());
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
    QString label = translated(entry.label).remove(QChar(0x2026));
    // "None" says nothing once it is out of its menu.
    if (operation.name == "select") label = QApplication::translate("Operations", "Select %1").arg(label);
    std::vector<std::string> asked;
    Step step = resolve(operation, entry, editor, asked);
    if (!asked.empty() && !askFor(operation, label, editor, asked, step)) return;
    const bool renames = std::ranges::contains(operation.parameters, "rename", &Parameter::name);
    if (renames && !askAboutUnmatchedBones(editor, step)) return;
    if (operation.name == "set") step.with("weight", editor.settings().brush.weight);
    if (editor.perform(label, step) && (operation.adjustable || entry.arguments.contains("mode=")))
        adjust.offer(label, operation, step);
}

QMenu* menuFor(const std::string& path, std::map<std::string, QMenu*>& menus) {
    if (!menus.contains(path)) {
        const size_t slash = path.rfind('/');
        menus[path] = menus.at(path.substr(0, slash))->addMenu(translated(path.substr(slash + 1)));
    }
    return menus[path];
}

}  // namespace

void addOperationCommands(Actions& actions, Editor& editor, AdjustPanel& adjust,
                          const std::map<std::string, QMenu*>& menus) {
    std::map<std::string, QMenu*> known = menus;
    for (const Operation& operation : allOperations()) {
        for (const MenuEntry& entry : operation.entries) {
            QMenu* menu = menuFor(entry.menu, known);
            if (entry.startsGroup) menu->addSeparator();
            menu->addAction(
                actions.add({idOf(entry), translated(entry.label), translated(operation.help), qt(entry.shortcut)},
                            [&operation, &entry, &editor, &adjust] { run(operation, entry, editor, adjust); }));
        }
    }
}

}  // namespace sinew
