#include "ui/panels/bone_mapping.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTableWidget>
#include <QVBoxLayout>

#include "core/exchange/bone_map_file.h"
#include "core/exchange/weight_table.h"
#include "core/ops/bone_map.h"
#include "core/rig/skeleton_match.h"
#include "core/state/summary.h"
#include "core/storage/staged_file.h"
#include "ui/panels/parameter_form.h"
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
        layout->addWidget(buttons_ = buttons);
    }

    /// Adds buttons that keep the table in a file, and fill it from one.
    void offerMapFiles() {
        const Parameter mapFile = Parameter::file("file", {"*.json"}, "");
        const auto add = [&](const Parameter& file, const QString& text, const QString& tip,
                             const std::function<void(const Path&)>& use) {
            buttons_->addButton(
                button(text, tip,
                       [this, file, text, use] {
                           const QString path = choosePath(file, text);
                           if (const Result<> done = attempt("", [&] { path.isEmpty() ? void() : use(pathOf(path)); });
                               !done)
                               showError(this, qt(done.error()));
                       }),
                QDialogButtonBox::ResetRole);
        };
        add(mapFile, tr("Load Map…"), tr("Take the matches from a bone map"), [this](const Path& path) {
            for (const auto& [name, partner] : readBoneMap(path)) {
                for (const QTableWidgetItem* item :
                     table_->findItems(qt(name), Qt::MatchFixedString | Qt::MatchCaseSensitive)) {
                    if (item->column() == 0)
                        table_->item(item->row(), 1)->setText(partner.empty() ? none() : qt(partner));
                }
            }
        });
        add(mapFile.written(), tr("Save Map…"), tr("Keep these matches, to use again here or in steps"),
            [this](const Path& path) {
                BoneMap map;
                for (int row = 0; row < table_->rowCount(); ++row)
                    map[table_->item(row, 0)->text().toStdString()] =
                        partnerAt(row) == none() ? "" : partnerAt(row).toStdString();
                writeFile(path, boneMapText(map));
            });
    }

    static QString none() { return tr("(none)"); }

    QString partnerAt(qsizetype row) const { return table_->item(int(row), 1)->text(); }

private:
    QTableWidget* table_;
    QDialogButtonBox* buttons_;
};

/// The bones that matter in the file that a step reads and that have no namesake in `ours`, each with its likely
/// partner.
std::vector<std::pair<std::string, BoneId>> strangersIn(const Step& step, const Skeleton& ours, Progress& progress) {
    const auto file = std::ranges::find_if(step.arguments, [](const Step::Argument& argument) {
        return argument.key == "from" || argument.key == "file";
    });
    if (file == step.arguments.end()) return {};
    const Path path = pathFromUtf8(file->value);
    const Motions source = file->key == "file" ? Motions{.weightedBones = readWeightTable(path).bones}
                                               : orThrow(openMotions(path, progress));
    const std::vector<std::string> names = source.skeleton ? namesOf(source.skeleton->bones) : source.weightedBones;
    const std::vector<BoneId> byName = matchBones(names, ours);
    std::vector<BoneId> likely = byName;
    if (source.skeleton) matchByPlace(*source.skeleton, ours, likely);
    std::vector<std::pair<std::string, BoneId>> strangers;
    for (size_t bone = 0; bone < names.size(); ++bone) {
        if (byName[bone] == kNone && std::ranges::contains(source.weightedBones, names[bone]))
            strangers.emplace_back(names[bone], likely[bone]);
    }
    return strangers;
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
    const std::shared_ptr<const Skeleton> ours = editor.state().skeleton;
    const auto strangers = runJob(MappingDialog::tr("Reading the bones"), [&](Progress& progress) {
        return attempt("", [&] { return strangersIn(step, *ours, progress); });
    });
    if (!strangers || strangers->empty()) return true;
    const QString none = MappingDialog::none();
    QStringList names;
    QStringList partners;
    for (const auto& [name, likely] : *strangers) {
        names << qt(name);
        partners << (likely == kNone ? none : qt(ours->bones[likely].name));
    }
    MappingDialog dialog(
        MappingDialog::tr("Match Bones"),
        MappingDialog::tr(
            "These bones of the other file have no namesake here. Correct any that is not matched with the right one."),
        {MappingDialog::tr("In the other file"), MappingDialog::tr("Here")}, names, partners,
        QStringList{none} + qt(namesOf(ours->bones)));
    dialog.offerMapFiles();
    if (dialog.exec() != QDialog::Accepted) return false;
    for (qsizetype row = 0; row < names.size(); ++row) {
        if (dialog.partnerAt(row) != partners[row])
            step.with("rename", names[row].toStdString())
                .with("to", dialog.partnerAt(row) == none ? "none" : dialog.partnerAt(row).toStdString());
    }
    return true;
}

}  // namespace sinew
