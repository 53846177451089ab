#include "ui/actions/shortcut_dialog.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QDialog>
#include <QGridLayout>
#include <QKeySequenceEdit>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace sinew {
namespace {

class ShortcutDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(ShortcutDialog)

public:
    ShortcutDialog(Actions& actions, Editor& editor, QWidget* parent) : QDialog(parent), actions_(actions) {
        setWindowTitle(tr("Shortcuts"));
        resize(560, 560);
        QComboBox* preset =
            comboBox({tr("Blender keys"), tr("Maya keys")}, tr("The keys to start from"), [this, &editor](int index) {
                editor.changeSettings([&](ToolSettings& settings) { settings.keymap = Keymap(index); });
                refresh();
            });
        preset->setCurrentIndex(int(editor.settings().keymap));
        search_->setPlaceholderText(tr("Search"));
        search_->setToolTip(tr("Show only the commands or keys that contain this"));
        keys_->setToolTip(tr("Press the new keys for the chosen command"));
        list_->setHeaderLabels({tr("Command"), tr("Keys")});
        list_->setRootIsDecorated(false);
        list_->setColumnWidth(0, 320);
        for (const QAction* action : actions.all())
            (new QTreeWidgetItem(
                 list_, {titled(action->objectName().section('.', 0, 0).toStdString()) + ": " + action->iconText()}))
                ->setToolTip(0, action->toolTip());

        auto* layout = new QGridLayout(this);
        layout->addWidget(search_, 0, 0, 1, 2);
        layout->addWidget(preset, 0, 2, 1, 2);
        layout->addWidget(list_, 1, 0, 1, 4);
        layout->addWidget(keys_, 2, 0);
        layout->addWidget(button(tr("Clear"), tr("Leave the chosen command without keys"), [this] { assign({}); }), 2,
                          1);
        layout->addWidget(button(tr("Reset All"), tr("Go back to the preset's keys"),
                                 [this] {
                                     actions_.resetKeys();
                                     refresh();
                                 }),
                          2, 2);
        layout->addWidget(button(tr("Close"), tr("Changes are already in effect"), [this] { accept(); }), 2, 3);
        layout->setColumnStretch(0, 1);

        connect(search_, &QLineEdit::textChanged, this, &ShortcutDialog::refresh);
        connect(list_, &QTreeWidget::itemClicked, keys_, qOverload<>(&QWidget::setFocus));
        connect(keys_, &QKeySequenceEdit::keySequenceChanged, this, [this](const QKeySequence& keys) {
            if (!keys.isEmpty()) assign(QKeySequence(keys[0]));
        });
        refresh();
    }

private:
    void assign(const QKeySequence& keys) {
        const int row = list_->indexOfTopLevelItem(list_->currentItem());
        if (row >= 0) actions_.setKeys(actions_.all()[row]->objectName(), keys);
        keys_->clear();
        list_->setFocus();
        refresh();
    }

    void refresh() {
        for (int row = 0; row < list_->topLevelItemCount(); ++row) {
            QTreeWidgetItem* item = list_->topLevelItem(row);
            item->setText(1, QKeySequence::listToString(actions_.all()[row]->shortcuts(), QKeySequence::NativeText));
            item->setHidden(!(item->text(0) + " " + item->text(1)).contains(search_->text(), Qt::CaseInsensitive));
        }
    }

    Actions& actions_;
    QLineEdit* search_ = new QLineEdit;
    QTreeWidget* list_ = new QTreeWidget;
    QKeySequenceEdit* keys_ = new QKeySequenceEdit;
};

}  // namespace

void editShortcuts(Actions& actions, Editor& editor, QWidget* parent) {
    ShortcutDialog(actions, editor, parent).exec();
}

}  // namespace sinew
