#include "ui/window/manual.h"

#include <QImage>
#include <QShortcut>
#include <QTextBlock>

namespace sinew {
namespace {

constexpr int kPictureWidth = 780;

}  // namespace

Manual::Manual(QWidget* parent) : QTextBrowser(parent) {
    setWindowFlag(Qt::Window);
    setWindowTitle(tr("Sinew Manual"));
    resize(kPictureWidth + 70, 680);
    document()->setDocumentMargin(20);
    setOpenLinks(false);
    connect(new QShortcut(QKeySequence::Close, this), &QShortcut::activated, this, &QWidget::close);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        const QUrl target = source().resolved(link);
        if (target.scheme() == "qrc" && target.path().endsWith(".md")) setSource(target);
    });
    connect(this, &QTextBrowser::sourceChanged, this, &Manual::spaceOut);
    // Markdown's headings have no anchors of their own.
    connect(this, &QTextBrowser::sourceChanged, this, [this](const QUrl& url) {
        for (QTextBlock block = document()->begin(); block.isValid() && url.hasFragment(); block = block.next()) {
            if (block.blockFormat().headingLevel() == 0 || block.text().toLower().replace(' ', '-') != url.fragment())
                continue;
            moveCursor(QTextCursor::End);
            setTextCursor(QTextCursor(block));
        }
    });
}

void Manual::spaceOut() {
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        format.setTopMargin(format.headingLevel() > 0 ? 18 : 3);
        format.setBottomMargin(block.textList() != nullptr || cursor.currentTable() != nullptr ? 3 : 9);
        cursor.setBlockFormat(format);
    }
}

void Manual::showPage(const QString& page) {
    setSource(QUrl("qrc:/manual/" + page));
    show();
    raise();
}

QVariant Manual::loadResource(int type, const QUrl& name) {
    if (type != QTextDocument::ImageResource) return QTextBrowser::loadResource(type, name);
    const QImage picture(":" + source().resolved(name).path());
    QImage fitted = picture.scaledToWidth(int(kPictureWidth * devicePixelRatioF()), Qt::SmoothTransformation);
    fitted.setDevicePixelRatio(devicePixelRatioF());
    return fitted;
}

}  // namespace sinew
