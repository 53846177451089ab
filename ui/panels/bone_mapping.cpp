#include "ui/panels/bone_mapping.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QStyledItemDelegate>
#include <QTableWidget>
#include <QVBoxLayout>

#include "core/exchange/weight_table.h"
#include "core/ops/bone_map.h"
#include "core/state/summary.h"
#include "ui/session/job.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace sinew {
namespace {

class ChoiceDelegate final : public QStyledItemDelegate {
public:
    ChoiceDelegate(QStringList choices, QObject* parent) : QStyledItemDelegate(parent), choices_(std::move(choices)) {}

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                          const QModelIndex& index) const override {
        auto* model = const_cast<QAbstractItemModel*>(index.model());
        QComboBox* box = comboBox(choices_, {}, [this, model, cell = QPersistentModelIndex(index)](int chosen) {
            model->setData(cell, choices_[chosen]);
        });
        box->setParent(parent);
        return box;
    }

private:
    QStringList choices_;
};

/// A table of names, each with one of our bones beside it.
class MappingDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(MappingDialog)

public:
    MappingDialog(const QString& title, const QString& help, const QStringList& headings, const QStringList& names,
                  const QStringList& partners, const QStringList& choices)
        : QDialog(QApplication::activeWindow()), table_(new QTableWidget(int(names.size()), 2)) {
        setWindowTitle(title);
        resize(520, 520);
        table_->setHorizontalHeaderLabels(headings);
        table_->setToolTip(tr("Click a bone on the right to change it"));
        table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
        table_->verticalHeader()->hide();
        table_->setEditTriggers(QAbstractItemView::AllEditTriggers);
        table_->setItemDelegateForColumn(1, new ChoiceDelegate(choices, this));
        for (int row = 0; row < names.size(); ++row) {
            table_->setItem(row, 0, new QTableWidgetItem(names[row]));
            table_->item(row, 0)->setFlags(Qt::ItemIsEnabled);
            table_->setItem(row, 1, new QTableWidgetItem(partners[row]));
        }
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(paragraph(help));
        layout->addWidget(table_);
        layout->addWidget(buttons);
    }

    QString partnerAt(qsizetype row) const { return table_->item(int(row), 1)->text(); }

private:
    QTableWidget* table_;
};

/// The bones that matter in the file that a step reads.
std::vector<std::string> sourceBones(const Step& step, Progress& progress) {
    const auto file = std::ranges::find_if(step.arguments, [](const Step::Argument& argument) {
        return argument.key == "from" || argument.key == "file";
    });
    if (file == step.arguments.end()) return {};
    if (file->key == "file") return readWeightTable(pathFromUtf8(file->value)).bones;
    return orThrow(openMotions(pathFromUtf8(file->value), progress)).weightedBones;
}

}  // namespace

void editBonePairs(Editor& editor) {
    editor.interrupt();
    const State state = editor.state();
    const std::vector<BoneId> opposites = runJob(MappingDialog::tr("Matching the two sides"), [&](Progress&) {
        return oppositeBones(state.skin(), state.assembly->mirror());
    });
    QStringList names;
    QStringList partners;
    for (BoneId bone = 0; bone < opposites.size(); ++bone) {
        names << qt(state.skeleton->bones[bone].name);
        partners << qt(state.skeleton->bones[opposites[bone]].name);
    }
    MappingDialog dialog(
        MappingDialog::tr("Bone Pairs"),
        MappingDialog::tr("Mirror and symmetry use these. A bone on the centre line is its own opposite."),
        {MappingDialog::tr("Bone"), MappingDialog::tr("Opposite")}, names, partners, names);
    if (dialog.exec() != QDialog::Accepted) return;
    std::vector<Step> steps;
    for (qsizetype row = 0; row < names.size(); ++row) {
        if (dialog.partnerAt(row) == partners[row]) continue;
        steps.push_back(Step{"pair-bones", {}}
                            .with("bone", names[row].toStdString())
                            .with("with", dialog.partnerAt(row).toStdString()));
    }
    editor.perform(MappingDialog::tr("Bone Pairs"), steps);
}

bool askAboutUnmatchedBones(Editor& editor, Step& step) {
    // If the file cannot be read, the step itself will say why.
    const auto source = runJob(MappingDialog::tr("Reading the bones"), [&](Progress& progress) {
        return attempt("", [&] { return sourceBones(step, progress); });
    });
    if (!source) return true;
    const std::vector<BoneId> matches = matchBones(*source, *editor.state().skeleton);
    QStringList unmatched;
    for (size_t bone = 0; bone < matches.size(); ++bone) {
        if (matches[bone] == kNone) unmatched << qt((*source)[bone]);
    }
    if (unmatched.isEmpty()) return true;
    const QString none = MappingDialog::tr("(none)");
    MappingDialog dialog(
        MappingDialog::tr("Match Bones"),
        MappingDialog::tr("These bones of the other file have no namesake here. Choose the bone that each one is."),
        {MappingDialog::tr("In the other file"), MappingDialog::tr("Here")}, unmatched,
        QStringList(unmatched.size(), none), QStringList{none} + qt(namesOf(editor.state().skeleton->bones)));
    if (dialog.exec() != QDialog::Accepted) return false;
    for (qsizetype row = 0; row < unmatched.size(); ++row) {
        if (dialog.partnerAt(row) != none)
            step.with("rename", unmatched[row].toStdString()).with("to", dialog.partnerAt(row).toStdString());
    }
    return true;
}

}  // namespace sinew
