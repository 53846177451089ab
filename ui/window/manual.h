#pragma once

#include <QTextBrowser>

namespace sinew {

/// A window on the manual, which is compiled into the program.
class Manual final : public QTextBrowser {
    Q_OBJECT

public:
    explicit Manual(QWidget* parent);

    /// "docs/tutorial.md".
    void showPage(const QString& page);

protected:
    QVariant loadResource(int type, const QUrl& name) override;

private:
    void spaceOut();
};

}  // namespace sinew
