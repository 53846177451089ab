#include "ui/viewport/legend.h"

#include <QLocale>
#include <QPainter>

#include "ui/widgets/text.h"
#include "ui/window/theme.h"

namespace sinew {
namespace {

constexpr int kCardWidth = 208;
constexpr int kPadding = 8;

void paintCard(QPainter& painter, const QRect& rect) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0x16, 0x17, 0x1a, 205));
    painter.drawRoundedRect(rect, 6, 6);
    painter.setRenderHint(QPainter::Antialiasing, false);
}

}  // namespace

Legend::Legend(Editor& editor, QWidget* parent) : QWidget(parent), editor_(editor) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setFixedSize(kCardWidth, 2 * fontMetrics().height() + 30);
    for (const auto signal : {&Editor::edited, &Editor::chosenChanged, &Editor::settingsChanged})
        connect(&editor, signal, this, &Legend::refresh);
}

void Legend::setShowsOpened(bool opened) {
    showsOpened_ = opened;
    refresh();
}

void Legend::refresh() {
    if (!editor_.isOpen()) return;
    const DisplayOptions& display = editor_.settings().display;
    setVisible(display.shading != Shading::Material && display.shading != Shading::AllBones);
    const QString now =
        title() + QString::number(int(display.ramp)) + QString::number(editor_.state().rules.influenceLimit);
    if (std::exchange(drawn_, now) != now) update();
}

QString Legend::title() const {
    const DisplayOptions& display = editor_.settings().display;
    if (display.shading == Shading::InfluenceCount) return tr("Bones on each vertex");
    if (display.shading == Shading::Difference) return tr("Change since opening");
    if (display.shading == Shading::Distortion) return tr("Distortion over all poses");
    const LayerStack& stack = editor_.state().stack;
    const QString layer = qt(stack.names()[stack.active]);
    if (display.shading == Shading::Coverage) return tr("Covered by %1").arg(layer);
    if (!editor_.hasBones()) return tr("No skeleton");
    QStringList names;
    for (const Channel channel : editor_.paintedChannels()) names << editor_.shortName(channel);
    QString text = names.join(" + ");
    if (editor_.state().isLocked(editor_.paintedChannels().front())) text = tr("%1 (locked)").arg(text);
    if (!stack.isFlat() && editor_.chosenMask() == kNone) text = tr("%1, in %2").arg(text, layer);
    if (display.storedWeights) text = tr("%1 (stored)").arg(text);
    return showsOpened_ ? tr("%1 (as opened)").arg(text) : text;
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    if (!editor_.isOpen()) return;
    QPainter painter(this);
    paintCard(painter, rect());
    const int line = fontMetrics().height();
    painter.setPen(palette().text().color());
    painter.drawText(QRect(kPadding, 6, width() - 2 * kPadding, line),
                     fontMetrics().elidedText(title(), Qt::ElideMiddle, width() - 2 * kPadding));

    const DisplayOptions& display = editor_.settings().display;
    const bool counts = display.shading == Shading::InfluenceCount;
    const int top = line + 11;
    const QRect zero(kPadding, top, 18, 11);
    const QRect one(width() - kPadding - 18, top, 18, 11);
    const QRect bar(zero.right() + 4, top, one.left() - zero.right() - 7, 11);
    QLinearGradient gradient(bar.topLeft(), bar.topRight());
    for (size_t stop = 0; stop < stopsOf(display.ramp).size(); ++stop)
        gradient.setColorAt(double(stop) / 4, qt(stopsOf(display.ramp)[stop]));
    painter.fillRect(bar, gradient);
    painter.fillRect(zero, qt(kZeroColour));
    const glm::vec3 last = counts ? kFaultColour : kOneColour;
    painter.fillRect(one, qt(display.shading == Shading::Difference ? stopsOf(display.ramp).back() : last));

    painter.setPen(QColor(0x9c, 0xa1, 0xab));
    const auto label = [&](const QRect& under, int alignment, const QString& text) {
        painter.drawText(QRect(under.left(), top + 13, under.width(), line), alignment, text);
    };
    label(zero, Qt::AlignHCenter, "0");
    label(one, Qt::AlignHCenter, counts ? "+" : "1");
    if (counts) label(bar, Qt::AlignLeft, "1");
    label(bar, counts ? Qt::AlignRight : Qt::AlignHCenter,
          counts ? QString::number(editor_.state().rules.influenceLimit) : locale().toString(0.5));
}

Readout::Readout(Editor& editor, QWidget* parent) : QWidget(parent), editor_(editor) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void Readout::showVertex(InstanceId instance, VertexId vertex) {
    std::vector<Line> lines;
    if (vertex != kNone) {
        const State& state = editor_.state();
        const Skeleton& skeleton = *state.skeleton;
        lines.push_back(
            {qt(skeleton.instances[instance].name), "#" + QString::number(state.surface().fileIndex[vertex]), {}});
        Row row(state.weights[vertex].begin(), state.weights[vertex].end());
        if (!skeleton.instances[instance].skinned()) row.clear();
        const float sum = state.rules.deformingSum(row);
        std::ranges::stable_sort(row, std::greater(), &Influence::weight);
        for (const auto& [stored, weight] : row) {
            const BoneId bone = skeleton.movingBone(instance, stored);
            const auto [locked, deforms, opposite] = state.rules.bones[bone];
            QString value = weightText(deforms ? weight / sum : weight);
            if (!deforms) value = "(" + value + ")";
            if (deforms && std::abs(sum - 1) > 1e-3f) value += " (" + weightText(weight) + ")";
            lines.push_back({locked ? tr("%1 (locked)").arg(editor_.shortName(bone)) : editor_.shortName(bone), value,
                             qt(boneColour(bone)), bone == editor_.activeBone()});
        }
        if (sum == 0)
            lines.push_back(
                {skeleton.instances[instance].skinned() ? tr("No weight") : tr("No skin"), {}, qt(kFaultColour)});
    }
    if (lines == lines_) return;
    lines_ = std::move(lines);
    resize(kCardWidth, int(lines_.size()) * fontMetrics().height() + 12);
    setVisible(!lines_.empty());
    update();
}

QString Readout::text() const {
    QString text;
    for (const Line& line : lines_) text += line.name + " " + line.value + "\n";
    return text;
}

void Readout::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, rect());
    QRect row(kPadding, 6, width() - 2 * kPadding, fontMetrics().height());
    for (const Line& line : lines_) {
        QRect name = row.adjusted(0, 0, -fontMetrics().horizontalAdvance(line.value) - 6, 0);
        painter.setPen(line.colour.isValid() ? palette().text().color() : QColor(0x9c, 0xa1, 0xab));
        if (line.active) painter.setPen(QColor(0x73, 0xf2, 0xff));
        if (line.colour.isValid()) {
            painter.fillRect(QRect(row.left(), row.center().y() - 3, 8, 8), line.colour);
            name.setLeft(row.left() + 13);
        }
        painter.drawText(name, fontMetrics().elidedText(line.name, Qt::ElideMiddle, name.width()));
        painter.drawText(row, Qt::AlignRight, line.value);
        row.translate(0, row.height());
    }
}

}  // namespace sinew
