#include "ui/panels/status_line.h"

#include <QLabel>
#include <QPainter>

#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace sinew {

/// The hint on the left and the last message on the right. They share one widget, since laying out the window
/// again for each message takes longer than an undo.
class StatusLine::Words final : public QWidget {
public:
    void setHint(const QString& hint) {
        if (std::exchange(hint_, hint) != hint) update();
    }

    void setMessage(const QString& message) {
        if (std::exchange(message_, message) == message) return;
        setToolTip(plainTip(message));
        setAccessibleName(message);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        constexpr int kGap = 16;
        const QFontMetrics metrics = fontMetrics();
        const int room = width() - kGap;
        const int forMessage = std::max(room / 2, room - metrics.horizontalAdvance(hint_) - kGap);
        const QString message = metrics.elidedText(message_, Qt::ElideRight, forMessage);
        QPainter painter(this);
        painter.drawText(QRect(0, 0, room, height()), Qt::AlignVCenter | Qt::AlignRight, message);
        painter.setOpacity(0.7);
        painter.drawText(rect(), Qt::AlignVCenter,
                         metrics.elidedText(hint_, Qt::ElideRight, room - metrics.horizontalAdvance(message) - kGap));
    }

private:
    QString hint_;
    QString message_;
};

StatusLine::StatusLine(Editor& editor) : editor_(editor), words_(new Words), facts_(plainText({}, "quiet")) {
    setSizeGripEnabled(false);
    setContentsMargins(6, 0, 0, 0);

    facts_->setToolTip(
        tr("Weight that is painted away goes to the vertex's other unlocked bones. Where it has none, it goes to this "
           "bone."));
    facts_->setAccessibleName(tr("Sink"));
    addWidget(words_, 1);
    addPermanentWidget(facts_);
    connect(&editor, &Editor::said, this, [this](const QString& text, bool isWarning) {
        if (!isWarning) words_->setMessage(text);
    });
    for (const auto signal : {&Editor::bonesCounted, &Editor::chosenChanged, &Editor::settingsChanged})
        connect(&editor, signal, this, &StatusLine::refresh);
}

void StatusLine::setHint(const QString& hint) { words_->setHint(hint); }

void StatusLine::refresh() {
    if (!editor_.isOpen()) return;
    const State& state = editor_.state();
    QStringList facts;
    if (state.selection.count() > 0) facts << tr("%L1 selected").arg(state.selection.count());
    if (state.selection.count() > 0 && state.selection.softWidth > 0)
        facts << tr("soft edge %L1 mm").arg(state.selection.softWidth / kMillimetre);
    if (state.selection.hiddenByHandCount() > 0) facts << tr("%L1 hidden").arg(state.selection.hiddenByHandCount());
    if (editor_.hasBones() && editor_.verticesByBone().size() == state.rules.bones.size() &&
        editor_.chosenMask() == kNone && state.rules.bones[editor_.activeBone()].deforms) {
        const BoneId fallback =
            state.writeRule().painted(editor_.paintedBones(), editor_.verticesByBone()).fallbackBone();
        facts << (fallback == kNone ? tr("No bone can take weight")
                                    : tr("Weight goes to %1").arg(qt(state.skeleton->bones[fallback].name)));
    }
    facts_->setText(facts.join("  ·  ") + "  ");
}

}  // namespace sinew
