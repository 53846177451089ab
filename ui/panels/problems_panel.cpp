#include "ui/panels/problems_panel.h"

#include <QApplication>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>

#include "core/session/repair.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"
#include "ui/window/theme.h"

namespace sinew {

using namespace std::chrono_literals;

ProblemsPanel::ProblemsPanel(Editor& editor, Viewport& viewport)
    : editor_(editor),
      viewport_(viewport),
      status_(plainText({}, "quiet")),
      list_(new QListWidget),
      mostInfluences_(spinBox(1, kMaxInfluences, 0, tr("The most bones on a vertex that your engine takes"),
                              [this](double) { scan(); })),
      scanButton_(button({}, tr("Stop the scan, or start it again"), [this] { stopOrScan(); })),
      fixButton_(button(tr("Fix"), tr("Apply the chosen problem's fix"), [this] { fix(false); })),
      fixAllButton_(button(tr("Fix All Errors"), tr("Apply the fix of every error; warnings are left to you"),
                           [this] { fix(true); })) {
    showValue(mostInfluences_, kUsualInfluenceLimit);
    mostInfluences_->setPrefix(tr("Max bones") + " ");
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    list_->setAccessibleName(tr("Problems"));
    list_->setToolTip(tr("Click a problem to select it, frame it and go to its worst pose"));
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setAlternatingRowColors(true);
    auto* top = new QHBoxLayout;
    top->addWidget(status_, 1);
    top->addWidget(scanButton_);
    auto* bottom = new QHBoxLayout;
    for (QWidget* control : std::array<QWidget*, 3>{fixButton_, fixAllButton_, mostInfluences_})
        bottom->addWidget(control);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 2, 6, 4);
    layout->setSpacing(3);
    layout->addLayout(top);
    layout->addWidget(list_, 1);
    layout->addLayout(bottom);

    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &ProblemsPanel::scan);
    connect(&ticker_, &QTimer::timeout, this, &ProblemsPanel::refreshControls);
    connect(&scanner_, &ProblemScanner::finished, this, &ProblemsPanel::list);
    connect(list_, &QListWidget::itemClicked, this, [this] { goTo(list_->currentRow()); });
    connect(list_, &QListWidget::itemActivated, this, [this] { goTo(list_->currentRow()); });
    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
        // By the arrow keys. A click goes there when it is released.
        if (QApplication::mouseButtons() == Qt::NoButton && list_->hasFocus()) goTo(row);
        refreshControls();
    });
    connect(&editor, &Editor::edited, this, &ProblemsPanel::follow);
    connect(&editor, &Editor::opened, this, [this] {
        scanner_.cancel();
        scanned_.reset();
        stopped_ = false;
        list({});
    });
    // The brush gets every core.
    connect(&editor, &Editor::gestureBegan, this, [this] {
        if (scanner_.isRunning()) scanned_.reset();
        scanner_.cancel();
        delay_.stop();
    });
}

bool ProblemsPanel::isUpToDate() const {
    if (!scanned_ || scanner_.isRunning()) return false;
    const State& now = editor_.document().committed();
    return scanned_->weights == now.weights && scanned_->skeleton == now.skeleton &&
           scanned_->topology == now.topology && scanned_->clips == now.clips &&
           scanned_->namedPoses == now.namedPoses &&
           std::ranges::equal(scanned_->rules.bones, now.rules.bones, {}, &BoneSwitches::deforms,
                              &BoneSwitches::deforms);
}

void ProblemsPanel::follow() {
    if (!editor_.isOpen()) return;
    // What is listed refers to bones and clips by number.
    if (scanned_ && (scanned_->skeleton != editor_.state().skeleton || scanned_->clips != editor_.state().clips)) {
        scanner_.cancel();
        scanned_.reset();
        list({});
    }
    const bool wanted = !stopped_ && !visibleRegion().isEmpty() && !viewport_.gestures().isBusy();
    if (wanted && !isUpToDate() && !scanner_.isRunning() && !delay_.isActive()) delay_.start(200ms);
    refreshControls();
}

void ProblemsPanel::scan() {
    stopped_ = false;
    scanned_ = editor_.document().committed();
    scanner_.start(*scanned_, uint32_t(mostInfluences_->value()));
    ticker_.start(150ms);
    refreshControls();
}

void ProblemsPanel::stopOrScan() {
    if (!scanner_.isRunning()) {
        scan();
        return;
    }
    scanner_.cancel();
    scanned_.reset();
    stopped_ = true;
    list({});
}

void ProblemsPanel::list(const std::vector<Problem>& problems) {
    // The highlight follows its problem, or Fix would act on another than the one in view.
    const auto isChosen = [&, row = list_->currentRow()](const Problem& problem) {
        if (row < 0) return false;
        const Problem& chosen = problems_[size_t(row)];
        return problem.kind == chosen.kind && std::ranges::any_of(chosen.vertices, [&](VertexId vertex) {
                   return std::ranges::binary_search(problem.vertices, vertex);
               });
    };
    const auto row = int(std::ranges::find_if(problems, isChosen) - problems.begin());
    problems_ = problems;
    const QSignalBlocker quiet(list_);
    list_->clear();
    const QIcon error = icon("circle-x", QColor(0xf0, 0x6a, 0x64));
    const QIcon warning = icon("triangle-alert", QColor(0xf0, 0xc0, 0x50));
    for (const Problem& problem : problems_) {
        const State& state = scanned_.value();
        QStringList place;
        if (!problem.bones.empty()) place << qt(state.nameOf(problem.bones.front()));
        if (problem.bones.empty() || state.assembly->hasAlternatives())
            place << qt(state.skeleton->instances[state.surface().meshOf(problem.worst)].name);
        auto* item = new QListWidgetItem(problem.isError() ? error : warning,
                                         tr("%1 at %2 (%L3)\n%4")
                                             .arg(qt(problem.title()), place.join(", "))
                                             .arg(problem.vertices.size())
                                             .arg(qt(problem.detail)),
                                         list_);
        item->setToolTip(plainTip(qt(problem.sentence(state)) +
                                  (problem.fix.empty() ? QString() : "\n" + tr("Fix: %1").arg(qt(problem.fix)))));
    }
    list_->setCurrentRow(row < list_->count() ? row : -1);
    follow();
}

void ProblemsPanel::refreshControls() {
    const bool running = scanner_.isRunning();
    const bool current = editor_.isOpen() && isUpToDate();
    if (!running) ticker_.stop();
    const auto errors = std::ranges::count_if(problems_, &Problem::isError);
    QString status = problems_.empty()
                         ? tr("No problems found")
                         : tr("Errors: %1   Warnings: %2").arg(errors).arg(std::ssize(problems_) - errors);
    if (!current) status = stopped_ ? tr("Stopped") : tr("Scanning… %1%").arg(int(100 * scanner_.fraction()));
    status_->setText(status);
    scanButton_->setText(running ? tr("Stop") : tr("Scan"));
    const int row = list_->currentRow();
    fixButton_->setEnabled(current && row >= 0 && size_t(row) < problems_.size() &&
                           !problems_[size_t(row)].fix.empty());
    fixAllButton_->setEnabled(current && errors > 0);
}

void ProblemsPanel::goTo(int row) {
    if (row < 0) return;
    const Problem problem = problems_[size_t(row)];
    std::vector<bool> shown = editor_.state().shownMeshes();
    for (const VertexId vertex : {problem.vertices.front(), problem.vertices.back(), problem.worst}) {
        const MeshId mesh = editor_.state().surface().meshOf(vertex);
        if (!shown[mesh]) editor_.state().assembly->switchToMesh(shown, mesh);
    }
    editor_.show(shown);
    std::vector<Step> steps = poseSteps(editor_.state(), problem.pose);
    if (std::ranges::any_of(problem.vertices, [&](VertexId vertex) {
            return editor_.state().selection.isHidden(vertex, Hiding::ByHand);
        }))
        steps.push_back({"reveal", {}});
    steps.append_range(selectionSteps(editor_.state().surface(), *editor_.state().skeleton, problem.vertices));
    if (!editor_.perform(tr("Go to Problem"), steps)) return;
    if (!problem.bones.empty()) editor_.choose({problem.bones.front()});
    viewport_.turnToward(problem.worst);
    viewport_.frameSelected();
    editor_.say(qt(problem.sentence(editor_.state())));
}

void ProblemsPanel::fix(bool allErrors) {
    std::vector<Problem> chosen;
    for (size_t row = 0; row < problems_.size(); ++row) {
        if (allErrors ? problems_[row].isError() : int(row) == list_->currentRow()) chosen.push_back(problems_[row]);
    }
    const std::vector<Step> steps = stepsToFix(editor_.state(), chosen);
    if (steps.empty()) {
        editor_.warn(tr("Those vertices are hidden, or on a mesh that is not shown. Click the problem to go there."));
    } else {
        editor_.perform(allErrors ? tr("Fix All Errors") : tr("Fix Problem"), steps);
    }
}

}  // namespace sinew
