#include "ui/actions/command_search.h"

#include <QApplication>
#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace sinew {
namespace {

class CommandSearch final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(CommandSearch)

public:
    explicit CommandSearch(QMenuBar& menus) : QDialog(menus.window()) {
        setWindowTitle(tr("Search Commands"));
        resize(520, 380);
        collect(menus.actions(), {});
        field_->setPlaceholderText(tr("Type a command"));
        field_->setToolTip(tr("Any words of a command's name or description"));
        list_->setColumnCount(2);
        list_->setHeaderHidden(true);
        list_->setRootIsDecorated(false);
        list_->setFocusPolicy(Qt::NoFocus);
        list_->header()->setStretchLastSection(false);
        list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(field_);
        layout->addWidget(list_);
        connect(field_, &QLineEdit::textChanged, this, &CommandSearch::filter);
        connect(field_, &QLineEdit::returnPressed, this, &QDialog::accept);
        connect(list_, &QTreeWidget::itemClicked, this, &QDialog::accept);
        filter({});
    }

    QAction* chosen() const {
        return list_->currentItem() == nullptr ? nullptr
                                               : list_->currentItem()->data(0, Qt::UserRole).value<QAction*>();
    }

protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
            QApplication::sendEvent(list_, event);
        } else {
            QDialog::keyPressEvent(event);
        }
    }

private:
    void collect(const QList<QAction*>& actions, const QString& path) {
        for (QAction* action : actions) {
            if (action->menu() != nullptr) collect(action->menu()->actions(), path + action->iconText() + " > ");
            if (action->menu() == nullptr && !action->isSeparator() && action->isEnabled())
                commands_.emplace_back(path + action->iconText(), action);
        }
    }

    void filter(const QString& typed) {
        const auto matches = [&](const QString& text) {
            return std::ranges::all_of(typed.split(' '),
                                       [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
        };
        // Its very name first, then the name's one word begun, then a match in the name, then one in the description.
        const auto rankOf = [&](const QString& path, const QAction& action) {
            if (QString(action.iconText()).remove(QChar(0x2026)).compare(typed, Qt::CaseInsensitive) == 0) return 0;
            if (!typed.isEmpty() && !action.iconText().contains(' ') &&
                action.iconText().startsWith(typed, Qt::CaseInsensitive))
                return 1;
            if (matches(path)) return 2;
            return matches(action.statusTip()) ? 3 : 4;
        };
        list_->clear();
        for (int rank = 0; rank < 4; ++rank) {
            for (const auto& [path, action] : commands_) {
                if (rankOf(path, *action) != rank) continue;
                auto* item = new QTreeWidgetItem(list_, {path, action->shortcut().toString(QKeySequence::NativeText)});
                item->setData(0, Qt::UserRole, QVariant::fromValue(action));
                item->setToolTip(0, action->toolTip());
            }
        }
        list_->setCurrentItem(list_->topLevelItem(0));
    }

    QLineEdit* field_ = new QLineEdit;
    QTreeWidget* list_ = new QTreeWidget;
    std::vector<std::pair<QString, QAction*>> commands_;
};

}  // namespace

void searchCommands(QMenuBar& menus) {
    CommandSearch search(menus);
    if (search.exec() == QDialog::Accepted && search.chosen() != nullptr) search.chosen()->trigger();
}

}  // namespace sinew
