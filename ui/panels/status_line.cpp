#include "ui/panels/status_line.h"

#include <QLabel>
#include <QPainter>

#include "ui/text.h"
#include "ui/widgets.h"

namespace sinew {

namespace {

/// Takes the room that it is given, and ends in an ellipsis if that is too little.
class ElidedLabel final : public QLabel {
public:
    explicit ElidedLabel(const char* style) {
        setObjectName(style);
        setTextFormat(Qt::PlainText);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideRight, width() - 12));
    }
};

}  // namespace

StatusLine::StatusLine(Editor& editor)
    : editor_(editor), hint_(new ElidedLabel("quiet")), message_(new ElidedLabel("")), facts_(plainText({}, "quiet")) {
    setSizeGripEnabled(false);

    facts_->setToolTip(
        tr("Weight that is painted away goes to the vertex's other unlocked bones. Where it has none, it goes to this "
           "bone."));
    facts_->setAccessibleName(tr("Sink"));
    addWidget(hint_, 5);
    addPermanentWidget(message_, 3);
    addPermanentWidget(facts_);
    connect(&editor, &Editor::said, this, [this](const QString& text, bool isWarning) {
        if (isWarning) return;
        message_->setText(text);
        message_->setVisible(!text.isEmpty());
        message_->setToolTip(plainTip(text));
    });
    // Finding the taker after an edit means counting through all that it changed.
    connect(&editor, &Editor::edited, this, [this] { throttle_.request(); });
    for (const auto signal : {&Editor::chosenChanged, &Editor::settingsChanged})
        connect(&editor, signal, this, &StatusLine::refresh);
}

void StatusLine::setHint(const QString& hint) { hint_->setText(hint); }

void StatusLine::refresh() {
    if (!editor_.isOpen()) return;
    const State& state = editor_.state();
    QStringList facts;
    if (state.selection.count() > 0) facts << tr("%L1 selected").arg(state.selection.count());
    if (state.selection.count() > 0 && state.selection.softWidth > 0)
        facts << tr("soft edge %L1 mm").arg(state.selection.softWidth / kMillimetre);
    if (state.selection.hiddenCount() > 0) facts << tr("%L1 hidden").arg(state.selection.hiddenCount());
    if (state.rules.bones[editor_.activeBone()].deforms) {
        const BoneId taker =
            state.writeRule()
                .targetUnchecked(editor_.paintedBones(), usage_.of(state.weights, state.rules.bones.size()))
                .taker();
        facts << (taker == kNone ? tr("No bone can take weight")
                                 : tr("Weight goes to %1").arg(qt(state.skeleton->bones[taker].name)));
    }
    facts_->setText(facts.join("  ·  ") + "  ");
}

}  // namespace sinew
