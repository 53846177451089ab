#include "ui/panels/start_page.h"

#include <QFileInfo>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>

#include "ui/files/files.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace sinew {

StartPage::StartPage(Files& files) {
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/sinew.svg").pixmap(64, 64));
    auto* heading = new QHBoxLayout;
    heading->setSpacing(14);
    heading->addWidget(logo);
    heading->addWidget(plainText("Sinew", "title"), 1);

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(
        button(tr("Open a Character…"), tr("Open an FBX, glTF, GLB or VRM file"), [&files] { files.chooseAndOpen(); }));
    buttons->addWidget(button(tr("Try the Sample"), tr("A humanoid with a few damaged weights to practise on"),
                              [&files] { files.openSample(); }));

    auto* recent = new QListWidget;
    recent->setToolTip(tr("Recent files"));
    recent->setSpacing(2);
    recent->setTextElideMode(Qt::ElideMiddle);
    recent->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const QString& path : Files::recent()) {
        auto* item = new QListWidgetItem(QFileInfo(path).fileName() + "   —   " + QFileInfo(path).path(), recent);
        item->setData(Qt::UserRole, path);
    }
    recent->setFixedHeight(recent->count() * (fontMetrics().height() + 7) + 6);
    const auto open = [&files](const QListWidgetItem* item) { files.open(item->data(Qt::UserRole).toString()); };
    connect(recent, &QListWidget::itemClicked, this, open);
    connect(recent, &QListWidget::itemActivated, this, open);

    auto* column = new QWidget;
    column->setFixedWidth(460);
    auto* layout = new QVBoxLayout(column);
    layout->setSpacing(14);
    layout->addLayout(heading);
    layout->addWidget(
        paragraph(tr("Paint skin weights on a posed character, and save a file in which nothing else has changed. Drop "
                     "a file here to begin.")));
    layout->addLayout(buttons);
    layout->addWidget(recent);
    if (recent->count() == 0) recent->hide();
    (new QVBoxLayout(this))->addWidget(column, 0, Qt::AlignCenter);
}

}  // namespace sinew
