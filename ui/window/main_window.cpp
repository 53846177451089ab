#include "ui/window/main_window.h"

#include <QApplication>
#include <QClipboard>
#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

#include "render/graphics_driver.h"
#include "ui/actions/command_search.h"
#include "ui/actions/commands.h"
#include "ui/actions/operation_commands.h"
#include "ui/actions/shortcut_dialog.h"
#include "ui/panels/adjust_panel.h"
#include "ui/panels/bone_mapping.h"
#include "ui/panels/bone_panel.h"
#include "ui/panels/history_panel.h"
#include "ui/panels/layers_panel.h"
#include "ui/panels/meshes_panel.h"
#include "ui/panels/pose_panel.h"
#include "ui/panels/problems_panel.h"
#include "ui/panels/start_page.h"
#include "ui/panels/status_line.h"
#include "ui/panels/timeline.h"
#include "ui/panels/tool_options.h"
#include "ui/panels/vertex_table.h"
#include "ui/panels/weight_tools.h"
#include "ui/session/job.h"
#include "ui/viewport/second_view.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/controls.h"
#include "ui/window/manual.h"
#include "ui/window/theme.h"

namespace sinew {

MainWindow::MainWindow() : files_(editor_, this), pages_(new QStackedWidget) {
    editor_.changeSettings([](ToolSettings& settings) { settings.load(); });
    actions_ = new Actions(editor_, this);
    viewport_ = new Viewport(editor_);
    pages_->addWidget(new StartPage(files_));
    secondView_ = new SecondView(editor_, *viewport_);
    auto* views = new QSplitter;
    views->setChildrenCollapsible(false);
    views->addWidget(viewport_);
    views->addWidget(secondView_);
    secondView_->hide();
    pages_->addWidget(views);
    setCentralWidget(pages_);
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);

    auto* tools = new QToolBar(tr("Tools"));
    tools->setObjectName("tools");
    tools->setIconSize({18, 18});
    addMenus(*tools);
    addToolBar(Qt::LeftToolBarArea, tools);
    addToolBar(Qt::TopToolBarArea, new ToolOptions(editor_, *actions_));
    addToolBar(Qt::BottomToolBarArea, new Timeline(editor_, *actions_));
    for (QToolBar* bar : findChildren<QToolBar*>()) {
        bar->setMovable(false);
        // Qt's own arrow, for what does not fit, is dark on dark.
        bar->findChild<QToolButton*>("qt_toolbar_ext_button")->setIcon(icon("chevron-right"));
    }
    poseMenu_->insertSeparator(poseMenu_->actions().front());
    for (const char* id :
         {"time.next-worst", "time.previous-worst", "time.next", "time.previous", "time.play", "pose.bind",
          "gizmo.both-sides", "gizmo.curl", "gizmo.reach", "gizmo.scale", "gizmo.move", "gizmo.rotate"}) {
        poseMenu_->insertAction(poseMenu_->actions().front(), commands()[id]);
    }
    addPanels(*windowMenu_);
    addHelp(*menuBar()->addMenu(tr("Help")));
    for (QMenu* menu : menuBar()->findChildren<QMenu*>()) menu->setToolTipsVisible(true);

    auto* status = new StatusLine(editor_);
    setStatusBar(status);
    connect(&viewport_->gestures(), &Gestures::hintChanged, status,
            [this, status] { status->setHint(editor_.isOpen() ? viewport_->gestures().hint() : QString()); });
    for (const RigView* view : findChildren<RigView*>()) {
        connect(
            view, &RigView::failed, this,
            [this](const QString& reason) {
                showError(this, tr("The model cannot be drawn: %1. Your edits can still be saved.").arg(reason));
            },
            Qt::QueuedConnection);
    }
    connect(&editor_, &Editor::opened, this, &MainWindow::showWorkbench);
    connect(&editor_, &Editor::edited, this, &MainWindow::refreshTitle);
    connect(&files_, &Files::pathChanged, this, &MainWindow::refreshTitle);

    resize(QSize(1600, 1000).boundedTo(screen()->availableSize()));
    // The title bar needs room too, and only the window manager knows how much.
    if (height() + 60 > screen()->availableSize().height()) setWindowState(Qt::WindowMaximized);
    restoreGeometry(QSettings().value("window/geometry").toByteArray());
    defaultLayout_ = saveState();
    for (QWidget* part : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (part->inherits("QToolBar") || part->inherits("QDockWidget")) part->hide();
    }
    actions_->refresh();
    refreshTitle();
}

MainWindow::~MainWindow() {
    // The parts refer to the editor, which as a member would otherwise go first.
    editor_.disconnect();
    viewport_->gestures().disconnect();
    for (QWidget* part : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (part == pages_ || part->inherits("QToolBar") || part->inherits("QDockWidget")) delete part;
    }
}

void MainWindow::addMenus(QToolBar& tools) {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    files_.addCommands(*actions_, *file);
    addEditCommands(*menuBar()->addMenu(tr("&Edit")));
    QMenu* view = menuBar()->addMenu(tr("View"));
    addViewCommands(*actions_, editor_, *viewport_, *view);
    view->addAction(actions_->addToggle(
        {"view.second", tr("Second View"),
         tr("Keep this pose in a view of its own, to watch while you paint in another"), "Shift+V"},
        [this] { return !secondView_->isHidden(); }, [this](bool on) { showSecondView(on); }));
    addToolCommands(*actions_, editor_, *viewport_, *menuBar()->addMenu(tr("&Brush")), tools);

    auto* adjust = new AdjustPanel(editor_);
    viewport_->addCornerPanel(adjust);
    QMenu* select = menuBar()->addMenu(tr("&Select"));
    QMenu* bones = menuBar()->addMenu(tr("B&ones"));
    QMenu* weights = menuBar()->addMenu(tr("&Weights"));
    QMenu* layers = menuBar()->addMenu(tr("La&yers"));
    poseMenu_ = menuBar()->addMenu(tr("&Pose"));
    addOperationCommands(*actions_, editor_, *adjust,
                         {{"file", file},
                          {"select", select},
                          {"bones", bones},
                          {"weights", weights},
                          {"layers", layers},
                          {"pose", poseMenu_}});
    bones->addSeparator();
    addBoneCommands(*actions_, editor_, *bones);
    bones->addAction(actions_->add(
        {"bones.pairs", tr("Bone Pairs…"), tr("See and correct which bones are each other's opposites"), {}},
        [this] { editBonePairs(editor_); }));
    file->addSeparator();
    file->addAction(
        actions_->add({"file.quit", tr("Quit"), tr("Close Sinew"), "Ctrl+Q", {}, false}, [this] { close(); }));
    windowMenu_ = menuBar()->addMenu(tr("Wi&ndow"));
}

void MainWindow::addEditCommands(QMenu& menu) {
    menu.addAction(
        actions_->add({"edit.undo", tr("Undo"), tr("Take back the last edit"), "Ctrl+Z"}, [this] { editor_.undo(); }));
    menu.addAction(actions_->add({"edit.redo", tr("Redo"), tr("Do again what was undone"), "Ctrl+Shift+Z | Ctrl+Y"},
                                 [this] { editor_.redo(); }));
    menu.addSeparator();
    menu.addAction(actions_->add(
        {"edit.search", tr("Search Commands…"), tr("Find any command by its name"), "F3 | Ctrl+P", {}, false},
        [this] { searchCommands(*menuBar()); }));
    menu.addAction(actions_->add(
        {"edit.shortcuts", tr("Shortcuts…"), tr("Choose Blender or Maya keys, or change any of them"), {}, {}, false},
        [this] { editShortcuts(*actions_, editor_, this); }));
}

void MainWindow::addPanels(QMenu& menu) {
    const auto dock = [&](const char* id, const QString& title, QWidget* content) {
        auto* made = new QDockWidget(title, this);
        made->setObjectName(id);
        made->setWidget(content);
        made->setTitleBarWidget(new QWidget);  // Its tab is title enough, and height is scarce.
        made->setFeatures(QDockWidget::DockWidgetClosable);
        addDockWidget(Qt::RightDockWidgetArea, made);
        menu.addAction(actions_->add({QString("window.") + id, title, tr("Bring this panel to the front"), {}}, [made] {
            made->show();
            made->raise();
        }));
        return made;
    };
    setTabPosition(Qt::RightDockWidgetArea, QTabWidget::North);
    QDockWidget* bones = dock("bones", tr("Bones"), new BonePanel(editor_, *actions_, *viewport_));
    QDockWidget* pose = dock("pose", tr("Pose"), new PosePanel(editor_, *actions_));
    tabifyDockWidget(pose, dock("layers", tr("Layers"), new LayersPanel(editor_, *actions_)));
    tabifyDockWidget(pose, dock("vertices", tr("Vertices"), new VertexTable(editor_)));
    auto* problems = new ProblemsPanel(editor_, *viewport_);
    QDockWidget* problemsDock = dock("problems", tr("Problems"), problems);
    tabifyDockWidget(pose, problemsDock);
    connect(problems, &ProblemsPanel::counted, problemsDock, [problemsDock](size_t errors, size_t warnings) {
        problemsDock->setWindowTitle(errors + warnings == 0
                                         ? tr("Problems")
                                         : tr("Problems %L1%2").arg(errors + warnings).arg(errors > 0 ? "!" : ""));
    });
    tabifyDockWidget(
        pose, dock("weight-tools", tr("Weight Tools"), new WeightTools(editor_, *(*actions_)["weights.optimize"])));
    tabifyDockWidget(bones, dock("meshes", tr("Meshes"), new MeshesPanel(editor_, *actions_)));
    tabifyDockWidget(bones, dock("history", tr("History"), new HistoryPanel(editor_)));
    bones->raise();
    pose->raise();
    resizeDocks({bones}, {fontMetrics().averageCharWidth() * 59}, Qt::Horizontal);
    resizeDocks({bones, pose}, {580, 420}, Qt::Vertical);

    menu.addSeparator();
    menu.addActions({commands()["bones.search"], commands()["bones.pin"]});
    menu.addAction(actions_->addToggle(
        {"window.panels", tr("Panels"), tr("Show or hide the panels, to give the model all the room"), "Ctrl+Space"},
        [bones] { return !bones->isHidden(); },
        [this](bool on) {
            for (QDockWidget* panel : findChildren<QDockWidget*>()) panel->setVisible(on);
        }));
    menu.addAction(
        actions_->add({"window.reset", tr("Reset Layout"), tr("Put the panels back as they were at first"), {}},
                      [this] { restoreState(defaultLayout_); }));
}

void MainWindow::showSecondView(bool shown) {
    secondView_->takeOver();
    secondView_->setVisible(shown);
    findChild<QSplitter*>()->setSizes({3 * width(), 2 * width()});
}

void MainWindow::addHelp(QMenu& menu) {
    const auto page = [&](const QString& id, const QString& title, const QString& help, const QString& file,
                          const QString& keys = {}) {
        menu.addAction(actions_->add({"help." + id, title, help, keys, {}, false}, [this, file] {
            auto* manual = findChild<Manual*>();
            (manual != nullptr ? manual : new Manual(this))->showPage(file);
        }));
    };
    page("manual", tr("Manual"), tr("Open the manual at its contents"), "README.md#manual", "F1");
    page("tutorial", tr("Tutorial"), tr("Ten minutes on the sample rig"), "docs/tutorial.md");
    page("jobs", tr("Six Jobs"), tr("Walk-throughs of a rigger's usual jobs"), "docs/jobs.md");
    page("shortcuts", tr("List of Shortcuts"), tr("The keys of the Blender and Maya presets"), "docs/shortcuts.md");
    menu.addSeparator();
    menu.addAction(actions_->add(
        {"window.about", tr("About Sinew"), tr("The version, the licences and the graphics driver"), {}, {}, false},
        [this] {
            const QStringList machine{QSysInfo::prettyProductName(), QString("Qt ") + qVersion(),
                                      GraphicsDriver::find().description};
            const QString about =
                tr("Sinew %1, under the MIT licence.\nIt uses Qt, Assimp, Draco, Eigen, Embree, fast_float, GLM, "
                   "libdeflate, meshoptimizer, oneTBB and Lucide's icons.")
                    .arg(QApplication::applicationVersion());
            if (ask(this, about, machine.join('\n'), {tr("Copy for a Bug Report"), tr("Close")}) == 0)
                QApplication::clipboard()->setText("Sinew " + QApplication::applicationVersion() + '\n' +
                                                   machine.join('\n'));
        }));
}

void MainWindow::showWorkbench() {
    if (pages_->currentIndex() == 0) {
        // The default first, for the panels that a saved layout does not mention.
        restoreState(defaultLayout_);
        restoreState(QSettings().value("window/layout").toByteArray());
    }
    pages_->setCurrentIndex(1);
    viewport_->setFocus();
}

void MainWindow::refreshTitle() {
    QStringList names;
    for (const QString& path : files_.paths()) names << QFileInfo(path).fileName();
    setWindowTitle(editor_.isOpen() ? names.join(" + ") + "[*] — Sinew" : "Sinew");
    setWindowModified(editor_.isOpen() && editor_.document().isModified());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(!isJobRunning() && files_.mayClose());
    if (!event->isAccepted()) return;
    editor_.settings().store();
    QSettings().setValue("window/geometry", saveGeometry());
    if (editor_.isOpen()) QSettings().setValue("window/layout", saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile() && !isJobRunning()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // Later, so that the program that the file came from is not kept waiting by a question.
    QMetaObject::invokeMethod(
        this, [this, path = event->mimeData()->urls().value(0).toLocalFile()] { files_.open(path); },
        Qt::QueuedConnection);
}

}  // namespace sinew
