#pragma once

#include <QAction>
#include <QTimer>
#include <map>

#include "ui/session/editor.h"

class QKeyEvent;

namespace sinew {

/// Every command of the window, registered once by id for the menus, toolbars, shortcuts and command search.
class Actions final : public QObject {
    Q_OBJECT

public:
    struct Spec {
        QString id;
        QString text;
        QString help;
        QString keys;  ///< In the Blender preset; several are parted by " | ".
        QString iconName;
        bool needsModel = true;
    };

    Actions(Editor& editor, QWidget* window);

    QAction* add(const Spec& spec, const std::function<void()>& run);
    /// Shows a tick while `isOn` holds; it is asked again whenever the editor changes.
    QAction* addToggle(const Spec& spec, std::function<bool()> isOn, const std::function<void(bool)>& set);
    /// A tick that stands for a member of the settings.
    QAction* addSetting(const Spec& spec, const std::function<bool&(ToolSettings&)>& member);
    /// From its shortcut it is on only while the key is down.
    QAction* addHeld(const Spec& spec, const std::function<void(bool)>& set);

    QAction* operator[](const QString& id) const { return entries_.at(id).action; }
    /// In the order that they were added.
    const QList<QAction*>& all() const { return ordered_; }
    void refresh();

    QList<QKeySequence> presetKeys(const QString& id, Keymap keymap) const;
    /// Takes the keys from any other command that has them.
    void setKeys(const QString& id, const QKeySequence& keys);
    void resetKeys();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Entry {
        Spec spec;
        QAction* action;
        std::function<bool()> isOn;
    };

    bool triggerOnUsKeyboard(const QKeyEvent& event);
    QString settingsGroup() const;
    void applyKeys(const Entry& entry) const;

    Editor& editor_;
    QWidget* window_;
    std::map<QString, Entry> entries_;
    QList<QAction*> ordered_;
    Keymap keymap_;
    QAction* held_ = nullptr;
    QTimer letGo_;
};

}  // namespace sinew
