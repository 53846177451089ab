#include "ui/panels/vertex_table.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QTableView>

#include "core/state/summary.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace sinew {

namespace {

class WeightTableView final : public QTableView {
protected:
    bool event(QEvent* event) override {
        // Digits and the decimal point are keys of the view too, but here they start a weight.
        if (event->type() == QEvent::ShortcutOverride) {
            const auto* key = static_cast<QKeyEvent*>(event);
            const bool numeric = key->key() >= Qt::Key_Comma && key->key() <= Qt::Key_9 && key->key() != Qt::Key_Slash;
            const bool moves = key->key() >= Qt::Key_Home && key->key() <= Qt::Key_Down;
            if ((numeric || moves) && !key->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) {
                event->accept();
                return true;
            }
        }
        return QTableView::event(event);
    }
};

}  // namespace

void VertexModel::clear() {
    if (vertices_.empty() && columns_.empty()) return;
    beginResetModel();
    vertices_.clear();
    columns_.clear();
    endResetModel();
}

void VertexModel::refresh() {
    const State& state = editor_.state();
    std::vector<VertexId> vertices;
    std::vector<bool> listed(state.weights.size());
    std::vector<float> totals(state.rules.bones.size());
    for (const VertexId vertex : state.surface().byFileIndex) {
        if (!state.selection.isSelected(vertex) || !state.isSkinned(vertex) || listed[state.topology->pointOf[vertex]])
            continue;
        listed[state.topology->pointOf[vertex]] = true;
        vertices.push_back(vertex);
        for (const auto& [bone, weight] : state.weights[vertex]) totals[bone] += weight;
    }
    Channels wanted;
    for (BoneId bone = 0; bone < totals.size(); ++bone) {
        if (totals[bone] > 0 || bone == editor_.activeBone()) wanted.emplace_back(bone);
    }
    std::ranges::stable_sort(wanted, std::greater(), [&](Channel bone) { return totals[std::get<BoneId>(bone)]; });
    for (MaskId mask = 0; mask < state.masks.size(); ++mask) {
        const auto isOn = [&](VertexId vertex) { return state.masks[mask].values[vertex] > 0; };
        if (mask == editor_.chosenMask() || std::ranges::any_of(vertices, isOn)) wanted.emplace_back(mask);
    }

    // While the rows are the same, columns only come, so that none moves from under the rigger's typing.
    const std::pair counts(totals.size(), state.masks.size());
    const bool sameRows = std::exchange(channelCounts_, counts) == counts && vertices == vertices_;
    Channels more = wanted;
    std::erase_if(more, [&](Channel channel) { return sameRows && std::ranges::contains(columns_, channel); });
    if (!sameRows) {
        beginResetModel();
        vertices_ = std::move(vertices);
        columns_ = std::move(more);
        endResetModel();
        return;
    }
    if (!more.empty()) {
        beginInsertColumns({}, int(columns_.size()), int(columns_.size() + more.size()) - 1);
        columns_.append_range(more);
        endInsertColumns();
    }
    Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
}

QVariant VertexModel::data(const QModelIndex& index, int role) const {
    const State& state = editor_.state();
    const Channel channel = channelOf(index.column());
    const float weight = state.valueOf(channel, vertices_[size_t(index.row())]);
    switch (role) {
        case Qt::DisplayRole: return weight == 0 ? QString() : weightText(weight, 4);
        case Qt::EditRole: return QLocale().toString(weight, 'g', 4);
        case Qt::TextAlignmentRole: return int(Qt::AlignRight | Qt::AlignVCenter);
        case Qt::ForegroundRole: return state.isLocked(channel) ? QColor(0xe0, 0x8a, 0x85) : QVariant();
        default: return {};
    }
}

QVariant VertexModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole) return {};
    const State& state = editor_.state();
    if (orientation == Qt::Horizontal) {
        const QString name = qt(state.nameOf(channelOf(section)));
        return role == Qt::ToolTipRole ? plainTip(name) : name;
    }
    const VertexId vertex = vertices_[size_t(section)];
    return role == Qt::ToolTipRole ? plainTip(qt(vertexLabel(state, vertex)))
                                   : QString::number(state.surface().fileIndex[vertex]);
}

bool VertexModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::EditRole || value == data(index, role)) return false;
    // No weight has thousands, so a comma can only be a decimal one.
    const std::optional<double> weight = parseNumber(value.toString().trimmed().replace(',', '.').toStdString());
    if (!weight || *weight < 0 || *weight > 1) {
        editor_.warn(tr("A weight is a number from 0 to 1."));
        return false;
    }
    Q_EMIT typed(index, float(*weight));
    return true;
}

void VertexModel::setWeight(const QModelIndexList& cells, Channel channel, float weight) {
    const State& state = editor_.state();
    std::vector<VertexId> typedInto;
    for (const QModelIndex& cell : cells) typedInto.push_back(vertices_[size_t(cell.row())]);
    editor_.perform(
        tr("Type Weight"),
        stepsOn(state, typedInto, Step{"set", {}}.with("bone", state.nameOf(channel)).with("weight", weight)));
}

VertexTable::VertexTable(Editor& editor) : editor_(editor), model_(new VertexModel(editor, this)) {
    QLabel* empty = paragraph(tr("Select vertices to see their weights here, and to type new ones."));
    empty->setAlignment(Qt::AlignCenter);
    empty->setMargin(12);
    addWidget(empty);

    auto* view = new WeightTableView;
    view->setModel(model_);
    view->setAccessibleName(tr("Vertex weights"));
    view->setToolTip(tr("Type a weight. It goes to every selected cell of that column."));
    view->setAlternatingRowColors(true);
    view->setCornerButtonEnabled(false);
    view->setShowGrid(false);
    view->horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance(" 0.00000 "));
    view->horizontalHeader()->setResizeContentsPrecision(1);
    view->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    view->verticalHeader()->setMinimumSectionSize(10);
    view->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    view->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    addWidget(view);

    // Queued, so that the cell's editor has closed before the table changes under it.
    connect(model_, &VertexModel::typed, this, [this, view](const QModelIndex& index, float weight) {
        QModelIndexList cells = view->selectionModel()->selectedIndexes() << index;
        cells.removeIf([&](const QModelIndex& cell) { return cell.column() != index.column(); });
        const Channel channel = model_->channelOf(index.column());
        QMetaObject::invokeMethod(
            this, [this, cells, channel, weight] { model_->setWeight(cells, channel, weight); }, Qt::QueuedConnection);
    });
    connect(&editor, &Editor::opened, model_, &VertexModel::clear);
    connect(&editor, &Editor::edited, this, &VertexTable::refresh);
    connect(&editor, &Editor::chosenChanged, this, &VertexTable::refresh);
}

void VertexTable::refresh() {
    const bool shown = inView_.check() && editor_.isOpen() && editor_.state().selection.count() > 0;
    shown ? model_->refresh() : model_->clear();
    setCurrentIndex(shown ? 1 : 0);
}

}  // namespace sinew
