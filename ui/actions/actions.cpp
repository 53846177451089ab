#include "ui/actions/actions.h"

#include <QApplication>
#include <QKeyEvent>
#include <QOperatingSystemVersion>
#include <QSettings>
#include <QWidget>

#include "ui/actions/keyboards.h"
#include "ui/actions/maya_keys.h"
#include "ui/widgets/text.h"
#include "ui/window/theme.h"

namespace sinew {

Actions::Actions(Editor& editor, QWidget* window)
    : QObject(window), editor_(editor), window_(window), keymap_(editor.settings().keymap) {
    for (const auto signal : {&Editor::edited, &Editor::settingsChanged, &Editor::poseBaseMoved})
        connect(&editor, signal, this, &Actions::refresh);
    window->installEventFilter(this);
    letGo_.setSingleShot(true);
    letGo_.setInterval(60);
    connect(&letGo_, &QTimer::timeout, this, [this] {
        qApp->removeEventFilter(this);
        if (QAction* released = std::exchange(held_, nullptr); released->isChecked()) released->trigger();
    });
}

QAction* Actions::add(const Spec& spec, const std::function<void()>& run) {
    auto* action = new QAction(spec.text, this);
    action->setObjectName(spec.id);
    action->setStatusTip(spec.help);
    action->setEnabled(!spec.needsModel || editor_.isOpen());
    action->setIconVisibleInMenu(false);
    if (!spec.iconName.isEmpty()) action->setIcon(icon(spec.iconName));
    connect(action, &QAction::triggered, this, [this, run] {
        run();
        refresh();
    });
    window_->addAction(action);
    ordered_ << action;
    Q_ASSERT(!entries_.contains(spec.id));
    applyKeys(entries_[spec.id] = {spec, action, {}});
    return action;
}

QAction* Actions::addToggle(const Spec& spec, std::function<bool()> isOn, const std::function<void(bool)>& set) {
    QAction* action = add(spec, [isOn, set] { set(!isOn()); });
    action->setCheckable(true);
    action->setAutoRepeat(false);
    entries_.at(spec.id).isOn = std::move(isOn);
    return action;
}

QAction* Actions::addSetting(const Spec& spec, const std::function<bool&(ToolSettings&)>& member) {
    const auto isOn = [this, member] {
        ToolSettings settings = editor_.settings();
        return member(settings);
    };
    return addToggle(spec, isOn, [this, member](bool on) {
        editor_.changeSettings([&](ToolSettings& settings) { member(settings) = on; });
    });
}

QAction* Actions::addHeld(const Spec& spec, const std::function<void(bool)>& set) {
    const auto on = std::make_shared<bool>(false);
    QAction* action = addToggle(spec, [on] { return *on; }, [on, set](bool now) { set(*on = now); });
    action->setAutoRepeat(true);
    action->installEventFilter(this);
    return action;
}

bool Actions::triggerOnUsKeyboard(const QKeyEvent& event) {
    const QKeySequence keys = onUsKeyboard(event);
    const auto action = std::ranges::find_if(
        ordered_, [&](const QAction* one) { return one->isEnabled() && one->shortcuts().contains(keys); });
    if (keys.isEmpty() || action == ordered_.end()) return false;
    QShortcutEvent shortcut(keys, 0);
    if (!event.isAutoRepeat() || (*action)->autoRepeat()) QApplication::sendEvent(*action, &shortcut);
    return true;
}

bool Actions::eventFilter(QObject* watched, QEvent* event) {
    // A key gets as far as the window only if no shortcut and no text field has taken it.
    if (watched == window_ && event->type() == QEvent::KeyPress)
        return triggerOnUsKeyboard(*static_cast<QKeyEvent*>(event));
    if (auto* action = qobject_cast<QAction*>(watched); action != nullptr && event->type() == QEvent::Shortcut) {
        letGo_.stop();
        if (std::exchange(held_, action) == nullptr) qApp->installEventFilter(this);
        return action->isChecked();
    }
    // A key that repeats may be reported as let go and pressed again.
    const bool ends = event->type() == QEvent::KeyRelease || event->type() == QEvent::WindowDeactivate;
    if (held_ != nullptr && ends) letGo_.start();
    return false;
}

void Actions::refresh() {
    const bool newKeymap = std::exchange(keymap_, editor_.settings().keymap) != editor_.settings().keymap;
    for (const auto& [id, entry] : entries_) {
        const bool usable = !entry.spec.needsModel || editor_.isOpen();
        entry.action->setEnabled(usable);
        if (entry.isOn && usable) entry.action->setChecked(entry.isOn());
        if (newKeymap) applyKeys(entry);
    }
}

QString Actions::settingsGroup() const { return keymap_ == Keymap::Maya ? "keys/maya/" : "keys/blender/"; }

QList<QKeySequence> Actions::presetKeys(const QString& id, Keymap keymap) const {
    const QString& usual = entries_.at(id).spec.keys;
    QList<QKeySequence> keys;
    for (const QString& text :
         (keymap == Keymap::Maya ? mayaKeys().value(id, usual) : usual).split(" | ", Qt::SkipEmptyParts))
        keys << QKeySequence(QOperatingSystemVersion::currentType() == QOperatingSystemVersion::MacOS ? freeOnMac(text)
                                                                                                      : text);
    return keys;
}

void Actions::applyKeys(const Entry& entry) const {
    const QVariant own = QSettings().value(settingsGroup() + entry.spec.id);
    entry.action->setShortcuts(own.isValid() ? QKeySequence::listFromString(own.toString())
                                             : presetKeys(entry.spec.id, keymap_));
    const QString keys = entry.action->shortcut().toString(QKeySequence::NativeText);
    entry.action->setToolTip(
        plainTip(entry.action->iconText() + (keys.isEmpty() ? "" : "  (" + keys + ")") + "\n" + entry.spec.help));
}

void Actions::setKeys(const QString& id, const QKeySequence& keys) {
    for (const auto& [other, entry] : entries_) {
        QList<QKeySequence> kept = entry.action->shortcuts();
        if (other == id) {
            kept = {keys};
        } else if (keys.isEmpty() || kept.removeAll(keys) == 0) {
            continue;
        }
        QSettings().setValue(settingsGroup() + other, QKeySequence::listToString(kept));
        applyKeys(entry);
    }
}

void Actions::resetKeys() {
    QSettings().remove(settingsGroup());
    for (const auto& [id, entry] : entries_) applyKeys(entry);
}

}  // namespace sinew
