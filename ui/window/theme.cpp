#include "ui/window/theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QSvgRenderer>

namespace sinew {
namespace {

QByteArray resource(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

class TintedIcon final : public QIconEngine {
public:
    TintedIcon(QString name, QColor colour) : name_(std::move(name)), colour_(colour) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        QColor colour = state == QIcon::On ? QColor(Qt::white) : colour_;
        if (mode == QIcon::Disabled) colour = QColor(0x62, 0x66, 0x70);
        QSvgRenderer(resource(":/icons/" + name_ + ".svg").replace("currentColor", colour.name().toLatin1()))
            .render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap& drawn = cache_[{size.width(), mode, state}];
        if (!drawn.isNull()) return drawn;
        drawn = QPixmap(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        paint(&painter, drawn.rect(), mode, state);
        painter.end();
        return drawn;
    }

    QIconEngine* clone() const override { return new TintedIcon(name_, colour_); }

private:
    QString name_;
    QColor colour_;
    std::map<std::tuple<int, QIcon::Mode, QIcon::State>, QPixmap> cache_;
};

/// Fusion, but with checkboxes that can be seen on a dark ground.
class Style final : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        if (element != PE_IndicatorCheckBox && element != PE_IndicatorItemViewItemCheck) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
            return;
        }
        const bool on = option->state.testFlag(State_On);
        const bool enabled = option->state.testFlag(State_Enabled);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(on && enabled ? QColor(0x7f, 0xb2, 0xf5) : QColor(0x6a, 0x6f, 0x7a));
        painter->setBrush(on && enabled ? option->palette.highlight() : option->palette.base());
        painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
        if (on) painter->drawPixmap(option->rect.adjusted(1, 1, -1, -1), tick_.pixmap(QSize(48, 48)));
        painter->restore();
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
        // Alt is a navigation key here, and must not also open the menu bar.
        if (hint == SH_MenuBar_AltKeyNavigation || hint == SH_DialogButtonBox_ButtonsHaveIcons ||
            hint == SH_ComboBox_Popup)
            return 0;
        return QProxyStyle::styleHint(hint, option, widget, result);
    }

private:
    QIcon tick_ = icon("check", Qt::white);
};

}  // namespace

void applyTheme() {
    QApplication::setStyle(new Style);
    QPalette palette(QColor(0x36, 0x39, 0x40), QColor(0x24, 0x26, 0x2b));
    palette.setColor(QPalette::Base, QColor(0x1a, 0x1b, 0x1f));
    palette.setColor(QPalette::AlternateBase, QColor(0x20, 0x21, 0x26));
    palette.setColor(QPalette::Highlight, QColor(0x35, 0x68, 0xb0));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, QColor(0x80, 0x85, 0x90));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, QColor(0xdf, 0xe1, 0xe6));
        palette.setColor(QPalette::Disabled, role, QColor(0x72, 0x76, 0x80));
    }
    palette.setColor(QPalette::Link, QColor(0x7f, 0xb8, 0xff));
    QApplication::setPalette(palette);
    qApp->setStyleSheet(QString::fromUtf8(resource(":/theme.qss")));
    QApplication::setWindowIcon(QIcon(":/sinew.svg"));
}

QIcon icon(const QString& name, QColor colour) { return QIcon(new TintedIcon(name, colour)); }

}  // namespace sinew
