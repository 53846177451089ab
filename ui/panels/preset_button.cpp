#include "ui/panels/preset_button.h"

#include <QInputDialog>
#include <QMenu>

#include "ui/widgets/text.h"

namespace sinew {

PresetButton::PresetButton(Editor& editor) : editor_(editor) {
    setText(tr("Presets"));
    setToolTip(tr("Take up a saved brush, or save this one with its settings"));
    setPopupMode(InstantPopup);
    setMenu(new QMenu(this));
    connect(menu(), &QMenu::aboutToShow, this, &PresetButton::fillMenu);
}

void PresetButton::fillMenu() {
    qDeleteAll(menu()->findChildren<QMenu*>());
    menu()->clear();
    const QStringList names = ToolSettings::presets();
    for (const QString& name : names) {
        menu()->addAction(plainLabel(name), this, [this, name] {
            editor_.interrupt();
            editor_.changeSettings([&](ToolSettings& settings) { settings.loadPreset(name); });
        });
    }
    menu()->addSeparator();
    menu()->addAction(tr("Save This Brush…"), this, [this] {
        const QString name = QInputDialog::getText(this, tr("Save This Brush"), tr("Name")).trimmed();
        if (!name.isEmpty()) editor_.settings().storePreset(name);
    });
    QMenu* forget = menu()->addMenu(tr("Forget"));
    for (const QString& name : names)
        forget->addAction(plainLabel(name), this, [name] { ToolSettings::forgetPreset(name); });
    forget->setEnabled(!names.isEmpty());
}

}  // namespace sinew
